import type { PermissionMode } from '#protocol';
import type { Journal, RecordedCall } from './record/recorded-call.js';
import type { SessionSink, Sink } from './types.js';

/** What stands behind one session. */
export interface Seat {
  /** Read at each call. */
  readonly permissionMode?: PermissionMode;
  /** Keeps the calls that are made in the session, and any other whose prompt is sent here. */
  readonly journal?: Journal;
  /** Where a call's prompts go, unless it has handlers of its own. */
  handlersFor(call: RecordedCall): Sink;
}

/** The seat of an app's own sink. Its journal is told of admissions alone. */
export function seatOf(sink: SessionSink): Seat {
  const handlers = {
    onInteraction: sink.onInteraction?.bind(sink),
    onPermission: sink.onPermission?.bind(sink),
  };
  const admit = async ({ view }: RecordedCall) => sink.journal?.(view);
  return {
    get permissionMode() {
      return sink.permissionMode;
    },
    journal: sink.journal && { write: (call, { type }) => (type === 'admitted' ? admit(call) : undefined) },
    handlersFor: () => handlers,
  };
}

/** The seat of each session that has one. */
export class Seats {
  readonly #seats = new Map<string, Seat>();

  get(sessionId: string | undefined): Seat | undefined {
    return sessionId === undefined ? undefined : this.#seats.get(sessionId);
  }

  attach(sessionId: string, seat: Seat): () => void {
    if (this.#seats.has(sessionId))
      throw new Error(`Session "${sessionId}" already has a sink. Detach that one first.`);
    this.#seats.set(sessionId, seat);
    return () => {
      if (this.#seats.get(sessionId) === seat) this.#seats.delete(sessionId);
    };
  }
}
