import { errorOf, routes } from '#contract';
import {
  ANY_DEPTH,
  copyOf,
  errorFor,
  type Failure,
  isRecord,
  messageOf,
  onAbort,
  Refused,
  type ToolResult,
  toWireValue,
  UnsendableError,
  unsendable,
} from '#protocol';
import { type Call, CallWork, type Fate, type RunOptions } from './call-work.js';
import { ServerError } from './errors.js';
import type { Feed, Member } from './feed.js';
import { pathOf } from './http.js';
import { type Ending, Pursuit } from './pursuit.js';
import { flawOf, isConflict, lostTrack, neverStarted } from './run-failures.js';

/** A cancel takes the server no time, so this is a wait for the network. */
const CANCEL_MS = 5_000;

const DROPPED: Failure = {
  code: 'limit_exceeded',
  ran: 'yes',
  detail: "it ran, and its result is no longer kept; see the server's retain",
};

/** The call as it will be sent, each time, even if the caller reuses its objects; or why it cannot be. */
function requestOf(
  id: string,
  callId: string,
  tool: string,
  args: object,
  { signal }: RunOptions,
): Call | Failure {
  try {
    pathOf(routes.getCall, { id, callId });
    if (signal !== undefined && typeof signal?.addEventListener !== 'function')
      throw new TypeError('signal must be an AbortSignal');
    const wire = toWireValue({ args }, ANY_DEPTH);
    return { callId, tool, args: isRecord(wire) ? copyOf(wire.args) : undefined };
  } catch (cause) {
    return cause instanceof UnsendableError
      ? unsendable(cause)
      : { code: 'invalid_arguments', detail: messageOf(cause), cause };
  }
}

/** Why there is no account of the call. An id that the caller chose may belong to a call made before this run. */
function failureOf(
  ending: Exclude<Ending<Fate>, { how: 'ended' }>,
  wasPosted: boolean,
  { callId, signal }: RunOptions,
): Failure {
  const cause = ending.how === 'session_deleted' ? new Error('its session was deleted') : ending.cause;
  const isCancelled = signal?.aborted === true;
  const flaw = (ending.how === 'refused' || isConflict(cause)) && flawOf(cause);
  if (flaw) return flaw;
  const mayHaveStarted = wasPosted && ending.how !== 'refused';
  const isNew = callId === undefined || (cause instanceof ServerError && cause.code === 'unknown_call');
  // Only the server's own store could refuse a start, and it does that only for an id which it does not have.
  if (cause instanceof Refused && (isNew || cause.failure.code === 'store_failed')) return cause.failure;
  if (mayHaveStarted || !isNew) return lostTrack(cause, isCancelled);
  return isCancelled
    ? { code: 'cancelled', detail: 'the call was cancelled', cause: signal.reason }
    : neverStarted(cause);
}

/** Resolves once the server has said whether it takes the call, or the call has been cancelled. */
async function begin(feed: Feed, pursuit: Pursuit<Fate>, { callId, signal }: RunOptions): Promise<void> {
  // A cancel does not wait for the stream, since nothing will be started.
  await new Promise<void>((resolve, reject) => {
    if (signal?.aborted) return resolve();
    const unwatch = signal && onAbort(signal, () => resolve());
    feed.ready().then(resolve, reject).finally(unwatch);
  });
  if (signal?.aborted && callId === undefined) pursuit.giveUp();
  else await pursuit.begin(signal);
}

/** Until the server has taken the start, what is heard under the caller's id may be about another call. */
function heardAfter(begun: Promise<void>, work: CallWork, member: Member): Member {
  const ifOurs = (tell: () => Promise<void>) => begun.then(() => (work.isConfirmed ? tell() : undefined));
  return {
    take: (event) => ifOurs(() => member.take(event)),
    check: () => ifOurs(() => member.check()),
    onStreamLost: (cause) => ifOurs(() => member.onStreamLost(cause)),
    onSessionDeleted: () => void begun.then(() => member.onSessionDeleted()),
  };
}

/** A call that was found, and not started, may have ended or asked before this run began. */
async function catchUp(work: CallWork, pursuit: Pursuit<Fate>, { onRequest }: RunOptions): Promise<void> {
  const { over } = pursuit;
  if (!pursuit.started || over.aborted) return;
  await pursuit.check();
  if (onRequest && !over.aborted) work.showEarlierRequests();
}

/** See `SessionClient.run`. */
export async function runCall(
  feed: Feed,
  tool: string,
  args: object,
  options: RunOptions,
): Promise<ToolResult> {
  const { callId = feed.newCallId() } = options;
  const call = requestOf(feed.sessionId, callId, tool, args, options);
  if ('code' in call) throw errorFor(String(tool), call);
  let unshown: Failure | undefined;
  const work = new CallWork(feed, call, options, (request, cause) => {
    const detail = `onRequest threw: ${messageOf(cause)}`;
    unshown ??= { code: 'form' in request ? 'interaction_failed' : 'denied', detail, cause };
    pursuit.cancel();
  });
  const pursuit: Pursuit<Fate> = new Pursuit(work, {
    clock: feed.http.clock,
    // Known only once the feed is ready.
    get replyMs() {
      return feed.patienceMs;
    },
    cancelMs: CANCEL_MS,
  });
  const giveUp = (cause: unknown) => pursuit.giveUp(cause);
  const begun = begin(feed, pursuit, options).catch(giveUp);
  const isNew = options.callId === undefined;
  const leave = feed.join(callId, isNew ? pursuit : heardAfter(begun, work, pursuit));
  if (!isNew) begun.then(() => catchUp(work, pursuit, options)).catch(giveUp);
  const ending = await pursuit.ending;
  leave();
  work.close();
  if (ending.how !== 'ended') throw errorFor(tool, failureOf(ending, work.wasPosted, options));
  const { result, error } = ending.fate;
  if (result) return result;
  // Unless a permission was given elsewhere before our cancel came, and the tool may have run after all.
  if (unshown && error && (error.ran === 'no') === (unshown.code === 'denied')) throw errorFor(tool, unshown);
  throw error ? errorOf(error) : errorFor(tool, DROPPED);
}
