import type { CallContext } from 'capbroker/broker';
import {
  type Caller,
  copyOf,
  DEEPEST,
  type Failure,
  isRecord,
  messageOf,
  toWireValue,
  UnsendableError,
  unsendable,
} from '#protocol';
import { freeze } from '../freeze.js';

/** What a session says of a call that it starts. */
export interface Origin {
  readonly callId: string;
  /** Nobody takes its result but its journal. */
  readonly background: boolean;
  /** Its journal keeps it for the host's next life, if this one stops first. */
  readonly isDurable?: boolean;
}

/** What was asked for, and by whom. */
export interface Request {
  readonly origin: Origin | undefined;
  readonly caller: Caller | undefined;
  readonly sharesSession?: boolean;
  readonly name: string;
  readonly args: unknown;
  readonly context: CallContext;
  readonly isFrozen: boolean;
}

const NO_CONTEXT: CallContext = {};

export function contextOf({ sessionId, turnId, toolCallId, cwd, meta }: CallContext): CallContext {
  return (sessionId ?? turnId ?? toolCallId ?? cwd ?? meta) === undefined
    ? NO_CONTEXT
    : { sessionId, turnId, toolCallId, cwd, meta };
}

/** A copy that nobody can alter, and that has its roles. */
export const callerOf = (given: Caller | undefined): Caller | undefined =>
  given && freeze({ id: given.id, roles: [...(given.roles ?? [])] });

/**
 * The request as its provider will get it, sharing nothing with the caller, or why it cannot be sent. What is
 * judged, shown, stored and run is then one thing, even if the caller reuses its objects.
 */
export function frozenRequest(request: Request): Request | Failure {
  const { args, context } = request;
  try {
    // The link applies the host's own `maxDepth`. A call that it refuses still has its arguments on record.
    const wire = toWireValue({ args, meta: context.meta }, DEEPEST);
    const copy = isRecord(wire) ? copyOf(wire) : {};
    const own = isRecord(copy.meta) ? { ...context, meta: copy.meta } : context;
    return { ...request, args: freeze(copy.args), context: own, isFrozen: true };
  } catch (error) {
    return unsendable(
      error instanceof UnsendableError ? error : new UnsendableError('unencodable', messageOf(error)),
    );
  }
}
