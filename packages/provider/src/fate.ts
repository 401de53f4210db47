// What became of a call, and how each kind of listener is told of it. Pure.
import {
  DetailedError,
  type FrameOf,
  isRecord,
  messageOf,
  NotBegunError,
  OutcomeUnknownError,
  type ToolResult,
  UnsendableError,
} from '#protocol';

/** A call that did not give a result. */
export interface Mishap {
  readonly ran: 'yes' | 'no' | 'maybe';
  readonly message: string;
  readonly code?: string;
  readonly meta?: Record<string, unknown>;
  /** Nothing failed, so an account of it has no error. */
  readonly isFaultless?: boolean;
}

export type Fate = { readonly result: ToolResult } | Mishap;

export const NEVER_ADMITTED: Mishap = {
  ran: 'no',
  message: 'it was stopped before it began',
  code: 'capability_lost',
  isFaultless: true,
};
export const STREAM_CUT: Mishap = { ran: 'yes', message: 'its stream was cut off, and cannot be sent again' };
export const FINISHED: Mishap = {
  ran: 'yes',
  message: 'it finished, but the host stopped, and a stream cannot be sent again',
  isFaultless: true,
};
export const NOT_HELD: Mishap = { ran: 'maybe', message: 'its provider no longer has the call' };

/** A tool that only obeys its signal has not said how far its work got. */
export function mishapOf(error: unknown, hasReturned: boolean, stopReason: unknown): Mishap {
  const preface = error instanceof UnsendableError ? 'it produced something that cannot be sent: ' : '';
  const message = `${preface}${messageOf(error)}`;
  // A tool that has returned has begun, whatever its stream or its output schema throws afterwards.
  if (error instanceof NotBegunError && !hasReturned) return { ran: 'no', message, code: String(error.code) };
  if (error instanceof DetailedError) return { ran: 'yes', message, meta: error.meta };
  const isAbort =
    stopReason !== undefined &&
    isRecord(error) &&
    (error.name === 'AbortError' || error.cause === stopReason);
  return { ran: isAbort || error instanceof OutcomeUnknownError ? 'maybe' : 'yes', message };
}

export function endingOf(
  invocationId: string,
  { ran, message, code, meta }: Mishap,
  takesNotBegun: boolean,
): FrameOf<'failed' | 'not_begun'> {
  return ran === 'no' && takesNotBegun
    ? { kind: 'client.capability.not_begun', invocationId, code, message }
    : {
        kind: 'client.capability.failed',
        invocationId,
        message,
        outcomeUnknown: ran === 'maybe' || undefined,
        ...(meta && { meta }),
      };
}

export function accountOf(invocationId: string, fate: Fate): FrameOf<'reconciled'> {
  const kind = 'client.capability.reconciled';
  if ('result' in fate) return { kind, invocationId, ran: 'yes', result: fate.result };
  return { kind, invocationId, ran: fate.ran, message: fate.isFaultless ? undefined : fate.message };
}

/** A fate as a host without the feature `meta` is told of it. */
export const withoutMeta = (fate: Fate): Fate =>
  'result' in fate ? { result: { ...fate.result, meta: undefined } } : { ...fate, meta: undefined };
