// A guest's task is a background call of its session. All that is said of it is read from that call's record.
import { errorOf, idOfRequest } from '#contract';
import type { AdapterCallOptions, GivenPermission } from '#host';
import { type Answer, randomId, SERVER_TOKEN } from '#protocol';
import { asOwner } from './access.js';
import type { Context } from './context.js';
import { Refusal } from './refusal.js';
import type { Session } from './session.js';
import type { Sessions } from './sessions.js';
import { LISTED_TASK, type StoredCall } from './store/call-table.js';
import { loaded } from './store/values/deferred.js';

const UNLISTED_TASK = 'call-';
const SURFACE = 'mcp';

interface TaskCall {
  readonly name: string;
  readonly args: unknown;
  readonly options: AdapterCallOptions & { readonly sessionId: string };
  readonly isListed: boolean;
}

const idOf = ({ sessionId, callId }: { sessionId: string; callId: string }) => `${sessionId}.${callId}`;

function partsOf(taskId: string) {
  const dot = taskId.lastIndexOf('.');
  return { sessionId: taskId.slice(0, Math.max(dot, 0)), callId: taskId.slice(dot + 1) };
}

function unlessResolved(error: unknown): void {
  if (!(error instanceof Refusal && error.code === 'already_resolved')) throw error;
}

function endingOf(call: StoredCall, { core }: Context) {
  if (call.error) return { error: errorOf(call.error) };
  if (call.state === 'running') return undefined;
  const [found] = core.workings.directory.findTool(`${call.provider}/${call.tool}`, call.sessionId);
  return {
    isError: call.isError === true,
    tool: found?.routes.at(-1)?.info,
    result: () => loaded(call.result),
  };
}

/** Its questions wait in the session's inbox, so that the guest and any other surface can answer, and the first counts. */
export class GuestTasks {
  readonly ttlMs = null;

  constructor(
    private readonly sessions: Sessions,
    private readonly context: Context,
  ) {}

  begin({ name, args, options, isListed }: TaskCall) {
    const { sessionId, caller = SERVER_TOKEN } = options;
    const { calls } = this.sessions.get(sessionId, caller);
    const callId = (isListed ? LISTED_TASK : UNLISTED_TASK) + randomId(12);
    const origin = { callId, background: false, isDurable: this.context.options.durable === true };
    const started = this.context.core.start(name, args, { ...options, toolCallId: callId }, origin);
    started.outcome.catch(() => {});
    const { stored = started.outcome, startedAt = this.context.clock.now() } = calls.viewOf(callId) ?? {};
    return {
      ...started,
      taskId: idOf({ sessionId, callId }),
      startedAt,
      announce: () => stored,
      over: calls.ended(callId),
    };
  }

  get(taskId: string, person: string | undefined) {
    const { sessionId, callId } = partsOf(taskId);
    if (!callId.startsWith(LISTED_TASK) && !callId.startsWith(UNLISTED_TASK)) return undefined;
    const calls = this.#sessionOf(sessionId)?.calls;
    const call = calls && this.context.store.calls.has(sessionId, callId) ? calls.get(callId) : undefined;
    // The call of an unknown tool was refused and is no task. Its record names tools that its client may not see.
    const isTask = call && call.error?.code !== 'unknown_tool';
    return isTask && call.caller === person ? this.#stateOf(call) : undefined;
  }

  list(person: string | undefined, after: string | undefined, limit: number) {
    if (person === undefined) return [];
    const { calls } = this.context.store;
    const last = after === undefined ? undefined : partsOf(after);
    const before = (last && calls.get(last.sessionId, last.callId)?.position) ?? Number.MAX_SAFE_INTEGER;
    return calls
      .tasks(person, asOwner({ id: person }), before, limit)
      .flatMap((call) => this.get(idOf(call), person) ?? []);
  }

  watch(taskId: string, callback: () => void): () => void {
    const { callId } = partsOf(taskId);
    const { changes } = this.context;
    return changes.watch((_key, change) => {
      if (
        change.type === 'call' ? change.call.callId === callId : ['inbox', 'sessions'].includes(change.topic)
      )
        callback();
    });
  }

  answer(taskId: string, questionId: string, answer: Answer): Promise<void> {
    const given = { ...answer, approver: this.#callerOf(taskId), surface: SURFACE };
    return this.sessions.prompts.answer(partsOf(taskId).sessionId, questionId, given).catch(unlessResolved);
  }

  decide(taskId: string, questionId: string, permission: GivenPermission): Promise<void> {
    const { sessionId } = partsOf(taskId);
    return this.sessions.prompts.decide(questionId, { ...permission, sessionId }).catch(unlessResolved);
  }

  cancel(taskId: string): void {
    const { sessionId, callId } = partsOf(taskId);
    this.#sessionOf(sessionId)?.calls.cancel(callId);
  }

  #callerOf(taskId: string): string | undefined {
    const { sessionId, callId } = partsOf(taskId);
    return this.context.store.calls.get(sessionId, callId)?.caller;
  }

  /** A server that is stopping must not say that a task is unknown, since its next life may have it. */
  #sessionOf(id: string): Session | undefined {
    this.sessions.requireOpen();
    return this.sessions.find(id);
  }

  #stateOf(call: StoredCall) {
    const { sessionId, callId, startedAt, endedAt, phases, progress } = call;
    const ending = endingOf(call, this.context);
    const prompt = ending ? undefined : this.context.store.prompts.waitingFor(sessionId, callId);
    return {
      taskId: idOf(call),
      startedAt,
      updatedAt: endedAt ?? phases.at(-1)?.at ?? startedAt,
      progress,
      ending,
      awaited: prompt && ('form' in prompt ? ('form' as const) : ('permission' as const)),
      question() {
        if (!prompt) return undefined;
        const id = idOfRequest(prompt);
        return 'form' in prompt
          ? { id, form: loaded(prompt.form) }
          : { ...prompt, id, args: loaded(prompt.args) };
      },
    };
  }
}
