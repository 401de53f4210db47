// Forms and permission requests, put to an MCP client as elicitations.
import { inputRequired, isSpecType, SdkError, SdkErrorCode } from '@modelcontextprotocol/server';
import type { InteractionHandler, Permission, PermissionHandler } from 'capbroker/host';
import * as z from 'zod';
import { argumentsPreview, askerOf, messageWithUrl, termsOf } from '#display';
import {
  answerSchema,
  type Caller,
  type Clock,
  type Form,
  hasRight,
  isRecord,
  jsonSchemaOfFields,
  messageOf,
  onAbort,
} from '#protocol';
import { NO_TIMEOUT } from '../sdk.js';
import type { Viewer } from './options.js';
import type { Revision } from './revision.js';
import { requestedSchemaOf } from './translation.js';

/** Sends `elicitation/create`. It rejects as soon as `signal` aborts. */
export type Elicit = (
  params: Record<string, unknown>,
  signal: AbortSignal,
  timeoutMs: number,
) => Promise<unknown>;

export const replySchema = z.object({
  action: z.enum(['accept', 'decline', 'cancel']),
  content: z.record(z.string(), z.unknown()).nullish(),
});

/** What a client has declared that it can show. A bare `elicitation: {}` means forms. */
function modesOf(capabilities: unknown): { form: boolean; url: boolean } {
  const declared = isRecord(capabilities) && capabilities.elicitation;
  if (!isRecord(declared)) return { form: false, url: false };
  return { form: 'form' in declared || !('url' in declared), url: 'url' in declared };
}

export function formParams(
  { message, requester, fields, url }: Form,
  id: string,
  { modes, revision }: Asking,
) {
  const _meta = { 'capbroker/requester': requester };
  return url !== undefined && modes.url
    ? { mode: 'url', message, url, elicitationId: id, _meta }
    : {
        mode: 'form',
        message: messageWithUrl(message, url),
        requestedSchema: requestedSchemaOf(fields, revision),
        _meta,
      };
}

/** An elicitation as a 2026 result carries it. */
export function inputRequestOf(params: Record<string, unknown>) {
  // The 2026 form of a URL step has no id.
  if (params.mode === 'url')
    return inputRequired.elicitUrl({ message: String(params.message), url: String(params.url) });
  const request = { method: 'elicitation/create', params };
  if (isSpecType.ElicitRequest(request)) return request;
  throw new TypeError('MCP cannot carry this form.');
}

/** Not yet checked against the form. */
export function answerIn(reply: unknown, { fields }: Form) {
  const { action, content } = replySchema.parse(reply);
  const given = fields.flatMap(({ name }) =>
    content && Object.hasOwn(content, name) && content[name] !== null ? [[name, content[name]]] : [],
  );
  return { action, values: Object.fromEntries(given) };
}

export function formsVia(elicit: Elicit, asking: Asking): InteractionHandler {
  return async (form, { signal, interactionId }) => {
    const reply = await elicit(formParams(form, interactionId, asking), signal, NO_TIMEOUT);
    return answerSchema.parse(answerIn(reply, form));
  };
}

/** It has no default, so that a client which accepts every form untouched has not said yes. */
const CONSENT_SCHEMA = jsonSchemaOfFields([
  { kind: 'boolean', name: 'allow', label: 'Allow this call', required: true },
]);

function refusalIn(reply: unknown): string | undefined {
  const { action, content } = replySchema.parse(reply);
  if (action === 'cancel') return 'cancelled';
  if (action === 'decline' || content?.allow === false) return 'declined';
  return content?.allow === true ? undefined : 'accepted without allow: true';
}

/** Why a client is not asked for consent to its own calls, if it is not. One with no caller speaks for the app. */
function whyNoConsent({ form }: { form: boolean }, caller: Caller | undefined): string | undefined {
  if (caller && !hasRight(caller, 'approve'))
    return `${caller.id} does not have the role approve, so this MCP client was not asked for permission.`;
  return form
    ? undefined
    : 'This MCP client did not declare elicitation, so it could not be asked for permission.';
}

/** What a client may be asked, and the name under which its consent is recorded. */
export interface Asking {
  readonly modes: { readonly form: boolean; readonly url: boolean };
  readonly whyNotAsked: string | undefined;
  readonly approver: string;
  readonly revision: Revision;
}

export function askingOf(
  { capabilities, caller, clientName }: Viewer & { readonly capabilities: unknown },
  revision: Revision,
): Asking {
  const modes = modesOf(capabilities);
  return {
    modes,
    revision,
    whyNotAsked: whyNoConsent(modes, caller),
    approver: caller?.id ?? `connector ${clientName}`,
  };
}

const [PREVIEW_LENGTH, LONGEST_ARGUMENTS] = [4_000, 1_000_000];

/** A message has no way to open more, so the whole of what was shortened follows it. */
function argumentsInFull(args: unknown): string {
  const { text, whole, isCut } = argumentsPreview(args, PREVIEW_LENGTH);
  if (!isCut) return text;
  return whole.length <= LONGEST_ARGUMENTS
    ? `${text}\n\nThat was shortened. In full:\n${whole}`
    : `${text}\n\nAt ${whole.length} characters they are too long to show in full. Decline unless you know the rest.`;
}

export const consentParams = (call: {
  readonly provider: string;
  readonly tool: string;
  readonly args: unknown;
  readonly reason?: string;
}) => ({
  mode: 'form',
  message: [
    `Allow ${askerOf(call)} to run with these arguments?`,
    argumentsInFull(call.args),
    ...termsOf({ reason: call.reason }),
  ].join('\n'),
  requestedSchema: CONSENT_SCHEMA,
});

const permissionOf = (approver: string, reason: string | undefined): Permission => ({
  by: 'connector',
  approver,
  surface: 'mcp',
  decision: reason === undefined ? 'allow' : 'deny',
  reason,
});

export const consentIn = (reply: unknown, approver: string): Permission =>
  permissionOf(approver, refusalIn(reply));

/** Asks the client for permission. It never throws, and only an explicit yes is one. */
export function consentVia(
  elicit: Elicit,
  approver: string,
  timeoutMs: number,
  clock: Clock,
): PermissionHandler {
  return async (call, { signal, reason: why }): Promise<Permission> => {
    const stop = new AbortController();
    const unwatch = onAbort(signal, () => stop.abort('withdrawn'));
    const cancelTimer = clock.scheduleTimeout(() => stop.abort('timed_out'), timeoutMs, {
      purpose: 'permission',
    });
    const reason = await elicit(consentParams({ ...call, reason: why }), stop.signal, timeoutMs)
      .then(refusalIn)
      .catch((error) => {
        if (stop.signal.aborted) return String(stop.signal.reason);
        return error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout
          ? 'timed_out'
          : `error: ${messageOf(error)}`;
      });
    cancelTimer();
    unwatch();
    return permissionOf(approver, reason);
  };
}
