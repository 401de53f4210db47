import { isDeepStrictEqual } from 'node:util';
import type { Permission } from 'capbroker/host';
import { type AnswerRequest, idOfRequest, type PermissionRequest, whyWithdrawn } from '#contract';
import {
  type CallChange,
  type GivenPermission,
  objectionTo,
  type RecordedCall,
  Secrets,
  termOf,
} from '#host';
import { type Answer, checkAnswer, describeIssues, type Form, type Issue, onAbort } from '#protocol';
import type { CallView } from './call-view.js';
import type { Context } from './context.js';
import { notFound, Refusal } from './refusal.js';
import type { Bulk, Lane } from './store/lane.js';
import { type PromptRef, type PromptState, type StoredPrompt, unanswered } from './store/prompt-table.js';
import { loaded } from './store/values/deferred.js';

/** The call that a prompt belongs to. */
export interface Asker {
  readonly call: CallView;
  readonly lane: Lane;
  /** Aborts when the prompt must close unanswered. */
  readonly signal: AbortSignal;
  /** Called once it is in the store, and so can be answered. */
  onRaised?(): void;
}

interface Waiting<Reply> extends Asker {
  readonly prompt: PromptRef & { readonly approvers?: readonly string[] };
  readonly form?: Form;
  reply(reply: Reply): void;
}

/** A description is in every request for its tool, so it is cut to far more than a person would read. */
const LONGEST_DESCRIPTION = 64 * 1024;
const SURFACE = 'http';
const NEVER = new AbortController().signal;
const OTHER_APPROVERS: Permission = {
  decision: 'deny',
  by: 'nobody',
  reason: 'the host restarted with other approvers for it',
};

const resolved = (what: string, how: string) => new Refusal('already_resolved', `This ${what} has ${how}.`);
const causeOf = ({ call, signal }: Asker) => call.whyCancelled ?? whyWithdrawn(signal.reason);

/** For a prompt that has closed unanswered, whether or not the store has that yet. */
function tooLate(what: string, resolution: PromptState['resolution'], asker: Asker | undefined): Refusal {
  const why = resolution ? whyWithdrawn(resolution) : asker && causeOf(asker);
  return resolved(what, `been withdrawn${why ? `: ${why}` : ''}`);
}

const stillWaits = (what: string) =>
  new Refusal(
    'shutting_down',
    `The server is shutting down. This ${what} still waits: answer it once the server is back.`,
  );

const shown = (answer: Answer, fields: Form['fields']) => new Secrets().answer(answer, { fields });
/** As the store keeps it. */
const asJson = (answer: Answer): unknown => JSON.parse(JSON.stringify(answer));

/** The scope is left out, since the one that is stored may be narrower than the one that was given. */
const isSameAnswer = (stored: PromptState['resolution'], given: Permission) =>
  stored?.ending === 'answered' &&
  (['decision', 'approver', 'surface', 'reason'] as const).every((key) => stored[key] === given[key]);

function invalid(issues: readonly Issue[]): Refusal {
  const byField = issues.map(({ path, message }) => ({ field: path?.[0]?.toString(), message }));
  return new Refusal('invalid_answer', `The form is still open: ${describeIssues(issues)}.`, byField);
}

/**
 * The forms and permission requests that wait in sessions. An answer is judged inside the write that stores
 * it, and handed to the host straight after the commit, so the one acknowledged is the one the tool gets.
 */
export class Prompts {
  readonly #forms = new Map<string, Waiting<Answer>>();
  readonly #permissions = new Map<string, Waiting<Permission>>();

  /** The answers to restored permission requests that came before the host asked again. */
  readonly #early = new Map<string, Permission>();
  /** The prompts that are left to wait in the store for the next life. */
  readonly #parked = new Set<string>();
  /** Those that have closed unanswered, until the store has that. */
  readonly #closing = new Map<string, Asker>();

  constructor(private readonly context: Context) {}

  /** For a request that waits in the store. When the host asks again, that takes its place and raises nothing. */
  restore(asker: Pick<Asker, 'call' | 'lane'>, prompt: StoredPrompt): void {
    const id = idOfRequest(prompt);
    const waiting = { ...asker, prompt, signal: NEVER };
    // A form is asked again at once. A call is first judged again, which might let it run unasked.
    if ('form' in prompt) this.#forms.set(id, { ...waiting, reply() {} });
    else this.#permissions.set(id, { ...waiting, reply: (given) => this.answerEarly(id, given) });
  }

  /** For a restored request that the host has yet to ask again. A yes waits for that, and a no does not. */
  answerEarly(requestId: string, given: Permission): void {
    if (given.decision === 'allow') this.#early.set(requestId, given);
    else this.context.restorer.deny(requestId, given);
  }

  askForm(asker: Asker, interactionId: string, form: Form): Promise<Answer> {
    const prompt = { interactionId, ...this.#origin(asker.call) };
    const { count = 0, askedAs = null } = asker.call.record.formOrigin ?? {};
    return this.#raise(
      this.#forms,
      { ...asker, prompt, form },
      { action: 'cancel' },
      ['form', form],
      (kept) => {
        const { prompts, durable } = this.context.store;
        prompts.raise({ type: 'interaction_request', ...prompt, form: kept });
        if (asker.call.isDurable) durable.note(asker.call, { form: { interactionId, count, askedAs } });
      },
    );
  }

  askPermission(asker: Asker): Promise<Permission> {
    const { call } = asker;
    const { calls, prompts } = this.context.store;
    const { invocationId: requestId, provider, tool, definition, caller } = call.record.subject;
    const { approvers, reason } = call.record.asked ?? {};
    const early = this.#early.get(requestId);
    if (early) return Promise.resolve(early);
    const restored = this.#permissions.get(requestId)?.prompt;
    if (restored && !isDeepStrictEqual(restored.approvers, approvers))
      return Promise.resolve(OTHER_APPROVERS);
    const description = definition.description?.slice(0, LONGEST_DESCRIPTION);
    const prompt = {
      requestId,
      ...this.#origin(call),
      provider,
      tool,
      description,
      caller: caller?.id,
      approvers,
      reason,
    };
    return this.#raise(
      this.#permissions,
      { ...asker, prompt },
      { decision: 'deny', by: 'nobody' },
      ['args', null],
      () => {
        // The call's own arguments, which are already in the store.
        const { args } = calls.get(call.sessionId, call.callId) ?? notFound('call', call.callId);
        prompts.raise({ type: 'permission_request', ...prompt, args });
      },
    );
  }

  /** Hears from a call's record that a prompt is over. If it is still here, nobody answered it. */
  read({ invocationId, interactionId = '' }: RecordedCall, change: CallChange): void {
    if (change.type === 'decided' || change.type === 'parked') this.#early.delete(invocationId);
    if (change.type === 'parked') {
      if (this.#forms.delete(interactionId)) this.#parked.add(interactionId);
      if (this.#permissions.delete(invocationId)) this.#parked.add(invocationId);
    } else if (change.type === 'form_closed')
      this.#close(
        this.#forms,
        change.interactionId,
        change.answer?.action === 'cancel' && change.answer.reason === 'timed_out',
      );
    else if (change.type === 'decided')
      this.#close(this.#permissions, invocationId, change.decision.ending === 'timed_out');
  }

  answer(sessionId: string, interactionId: string, request: Omit<AnswerRequest, 'reason'>): Promise<void> {
    const { store, fingerprints } = this.context;
    const { prompts } = store;
    const { approver, surface = SURFACE } = request;
    const fields = this.#forms.get(interactionId)?.form?.fields;
    const early = fields && checkAnswer(fields, request);
    // In a lane of its own, so that it waits for nothing else of its session.
    return store
      .newLane()
      .requestWith(['answer', early && 'answer' in early ? shown(early.answer, fields) : null], (kept) => {
        const { record: prompt, resolution } = prompts.get(interactionId) ?? {};
        if (prompt?.sessionId !== sessionId || !('form' in prompt))
          return notFound('interaction', interactionId);
        const asked = fields ?? loaded(prompt.form).fields;
        const checked = early ?? checkAnswer(asked, request);
        if (resolution?.answer) {
          const again = 'answer' in checked && checked.answer;
          const isSame =
            again && isDeepStrictEqual(asJson(shown(again, asked)), asJson(loaded(resolution.answer)));
          if (isSame && !fingerprints.differs(interactionId, again)) return;
          throw resolved('form', 'already been answered differently');
        }
        if (this.#parked.has(interactionId)) throw stillWaits('form');
        const waiting = this.#forms.get(interactionId);
        if (resolution || !waiting || waiting.signal.aborted)
          throw tooLate('form', resolution, waiting ?? this.#closing.get(interactionId));
        if ('issues' in checked) throw invalid(checked.issues);
        const { answer } = checked;
        const { callId, turnId } = prompt;
        const ending = 'answered';
        prompts.resolve(prompt.sessionId, {
          type: 'interaction_resolved',
          interactionId,
          callId,
          turnId,
          ending,
          answer: kept ?? shown(answer, asked),
          approver,
          surface,
        });
        if (asked.some(({ secret }) => secret)) fingerprints.keep(interactionId, answer);
        this.#replyOnCommit(this.#forms, interactionId, answer);
      });
  }

  async decide(
    requestId: string,
    request: GivenPermission & Pick<PermissionRequest, 'sessionId' | 'isRepeat'>,
  ): Promise<void> {
    const { writer, prompts, durable } = this.context.store;
    const { decision, approver, surface = SURFACE, by, roles, reason } = request;
    await writer.request(() => {
      const { record: prompt, resolution } = prompts.get(requestId) ?? {};
      if (!prompt || 'form' in prompt || (request.sessionId ?? prompt.sessionId) !== prompt.sessionId)
        return notFound('permission', requestId);
      if (request.isRepeat && isSameAnswer(resolution, { decision, approver, surface, reason })) return;
      if (this.#parked.has(requestId)) throw stillWaits('request');
      const waiting = this.#permissions.get(requestId);
      if (resolution?.ending === 'answered') throw resolved('request', 'already been handled');
      if (resolution || !waiting || waiting.signal.aborted)
        throw tooLate('request', resolution, waiting ?? this.#closing.get(requestId));
      const { record } = waiting.call;
      const objection = objectionTo(request, record);
      if (objection)
        throw new Refusal(
          objection.to === 'args' ? 'invalid_request' : 'forbidden',
          `The request still waits: ${objection.why}.`,
        );
      const { callId, turnId } = prompt;
      const permission = { decision, ...termOf(request, record), approver, surface, reason };
      prompts.resolve(prompt.sessionId, {
        type: 'permission_resolved',
        requestId,
        callId,
        turnId,
        ending: 'answered',
        ...permission,
      });
      if (waiting.call.isDurable) durable.note(prompt, { answerer: { by, roles } });
      this.#replyOnCommit(this.#permissions, requestId, { ...permission, by, roles });
    });
    // By the next write the host has made its grant and its audit entry, which the acknowledgement covers too.
    await writer.request(() => {}).catch(() => {});
  }

  #origin({ sessionId, callId, turnId }: CallView) {
    return { sessionId, callId, turnId, at: this.context.clock.now() };
  }

  /** Rejects if the prompt cannot be stored, since nobody would ever see it. */
  #raise<Reply>(
    table: Map<string, Waiting<Reply>>,
    asking: Omit<Waiting<Reply>, 'reply'>,
    ifAborted: Reply,
    bulk: Bulk,
    write: (kept: unknown) => void,
  ): Promise<Reply> {
    const { call, prompt, lane, signal } = asking;
    const { store, changes } = this.context;
    const id = idOfRequest(prompt);
    return new Promise((resolve, reject) => {
      if (signal.aborted) return resolve(ifAborted);
      const reply = (given: Reply) => {
        unwatch();
        resolve(given);
      };
      const unwatch = onAbort(signal, () => reply(ifAborted));
      const isRestored = table.has(id);
      table.set(id, { ...asking, reply });
      if (isRestored) return queueMicrotask(() => asking.onRaised?.());
      const raise = (kept: unknown) => (call.unstorable ? reject(call.unstorable) : write(kept));
      void lane.recordWith(bulk, raise, reject).then(() => {
        if (store.writer.closed || !store.prompts.has(id)) return reject(new Error('it could not be stored'));
        changes.stale('inbox');
        if (!call.record.outcome) changes.call(call);
        asking.onRaised?.();
      });
    });
  }

  #close<Reply>(table: Map<string, Waiting<Reply>>, id: string, timedOut: boolean): void {
    const waiting = table.get(id);
    if (!waiting) return;
    const { prompt, lane } = waiting;
    const { store, changes } = this.context;
    table.delete(id);
    this.#closing.set(id, waiting);
    // A form's signal aborts just after its record has closed it, so the cause is read with the write.
    const resolution = () =>
      timedOut ? unanswered(prompt, 'timed_out') : unanswered(prompt, 'withdrawn', causeOf(waiting));
    void lane
      .record(() => store.prompts.resolve(prompt.sessionId, resolution()))
      .then(() => {
        this.#closing.delete(id);
        changes.stale('inbox');
      });
  }

  #replyOnCommit<Reply>(table: Map<string, Waiting<Reply>>, id: string, reply: Reply): void {
    this.context.store.writer.afterCommit(() => {
      const waiting = table.get(id);
      table.delete(id);
      waiting?.reply(reply);
      this.context.changes.stale('inbox');
    });
  }
}
