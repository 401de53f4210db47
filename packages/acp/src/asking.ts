// Forms and permission requests, put to the editor.
import type { CreateElicitationRequest, PermissionOption } from '@agentclientprotocol/sdk';
import {
  type PendingInteraction,
  type PendingPermission,
  type PendingRequest,
  persist,
  ServerError,
} from 'capbroker/client';
import { askerOf } from '#display';
import {
  type AnswerInput,
  answerSchema,
  type Field,
  isRecord,
  isSecret,
  jsonSchemaOfFields,
  messageOf,
  toJson,
  whyInexact,
} from '#protocol';
import type { SessionContext } from './context.js';
import { detailsOf, mayDecide, waitingFor } from './deciding.js';
import { saying } from './transcript.js';

const SCOPES = ['once', 'session', 'always'] as const;
const OPTIONS: PermissionOption[] = [
  { optionId: 'once', name: 'Allow once', kind: 'allow_once' },
  { optionId: 'session', name: 'Allow for this session', kind: 'allow_always' },
  { optionId: 'always', name: 'Always allow this tool', kind: 'allow_always' },
  { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
];
/** An editor that checks nothing, or a program, could give invalid answers for ever. */
const MOST_TRIES = 3;
const INEXACT = 'A number cannot be passed on with the same digits. Give a shorter one.';

/** Such a number has been made a string on its way in. */
const isInexact = ({ kind }: Field, value: unknown) =>
  (kind === 'number' || kind === 'integer') && typeof value === 'string' && whyInexact(value) !== undefined;

async function askPermission(
  request: PendingPermission,
  signal: AbortSignal,
  { editor, client, clock }: SessionContext,
) {
  signal.throwIfAborted();
  const { sessionId, callId: toolCallId, requestId, args, approvers } = request;
  const { outcome } = await editor.request(
    'session/request_permission',
    {
      sessionId,
      toolCall: { toolCallId, title: askerOf(request), rawInput: toJson(args), content: detailsOf(request) },
      options: approvers ? OPTIONS.filter(({ kind }) => kind !== 'allow_always') : OPTIONS,
    },
    { cancellationSignal: signal, stopWaitingOnCancel: true },
  );
  const scope = SCOPES.find((one) => outcome.outcome === 'selected' && outcome.optionId === one);
  await persist(
    () => client.respondToPermission(requestId, { decision: scope ? 'allow' : 'deny', scope }, { signal }),
    signal,
    clock,
  );
}

/** The host fills in the default of a field that comes back without a value, and editors leave out empty ones. */
function withDefaultSaid(field: Field): Field {
  if (field.default === undefined) return field;
  const notice = `If no value is given, ${JSON.stringify(field.default)} is sent.`;
  return { ...field, description: field.description ? `${field.description} ${notice}` : notice };
}

function elicitationOf(
  { form, sessionId, callId: toolCallId, interactionId }: PendingInteraction,
  complaint: string,
  { capabilities }: SessionContext,
): CreateElicitationRequest {
  const about = { sessionId, toolCallId, message: `${form.message}${complaint}` };
  const { elicitation } = capabilities;
  if (form.url !== undefined) {
    // In a form the editor would take the link for any other text, and show none of its warnings.
    if (!elicitation?.url)
      throw new Error('it is a step on a web page, and the editor has not declared URL elicitation');
    return { mode: 'url', ...about, url: form.url, elicitationId: interactionId };
  }
  // The answer would pass through the editor, and perhaps into its log.
  if (form.fields.some(isSecret)) throw new Error('it asks for a secret, which ACP does not allow in a form');
  if (!elicitation?.form) throw new Error('it has not declared elicitation');
  return {
    mode: 'form',
    ...about,
    requestedSchema: jsonSchemaOfFields(form.fields.map(withDefaultSaid)),
  };
}

async function askForm(request: PendingInteraction, signal: AbortSignal, context: SessionContext) {
  const { editor, client, clock } = context;
  const give = (answer: AnswerInput) =>
    persist(() => client.answer(request.interactionId, answer, { signal }), signal, clock);
  let complaint = '';
  for (let tries = 1; ; tries++) {
    const reply = await editor.request('elicitation/create', elicitationOf(request, complaint, context), {
      cancellationSignal: signal,
      stopWaitingOnCancel: true,
    });
    const content = 'content' in reply && isRecord(reply.content) ? reply.content : {};
    const values = Object.fromEntries(Object.entries(content).filter(([, value]) => value !== null));
    try {
      return await give(answerSchema.parse({ action: reply.action, values }));
    } catch (error) {
      if (error instanceof ServerError && error.code === 'already_resolved') return;
      if (!(error instanceof ServerError && error.code === 'invalid_answer') || tries === MOST_TRIES)
        throw error;
      const isTooLong = request.form.fields.some((field) => isInexact(field, values[field.name]));
      complaint = `\n\n${isTooLong ? INEXACT : error.message}`;
    }
  }
}

/** Shows a request until `signal` aborts. Rejects, with words for the person, if it can be answered nowhere. */
export async function ask(
  request: PendingRequest,
  signal: AbortSignal,
  context: SessionContext,
): Promise<void> {
  try {
    if ('form' in request) return await askForm(request, signal, context);
    if (await mayDecide(request, signal, context)) return await askPermission(request, signal, context);
  } catch (error) {
    if (signal.aborted) return;
    const what = `A tool is waiting for ${'form' in request ? 'a form' : 'permission'} that this editor could not answer: ${messageOf(error)}.`;
    if (context.elsewhere === undefined) throw new Error(what);
    return context.send(
      saying(`\n\n${what} Answer it at ${context.elsewhere}, in session ${request.sessionId}.\n\n`),
    );
  }
  if (!signal.aborted) await context.send(waitingFor(request, context));
}
