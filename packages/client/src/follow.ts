import {
  CREATED_AT_HEADER,
  routes,
  type SessionEvent,
  type Snapshot,
  sessionEventSchema,
  streamNoticeSchema,
} from '#contract';
import { check } from '#protocol';
import { NetworkError } from './errors.js';
import type { Http } from './http.js';
import { connect, reconnecting, type StreamOptions } from './stream.js';

/** Events were missed for good. Replace what you hold with `snapshot`; the events that follow start from it. */
export interface SequenceGap {
  readonly type: 'sequence_gap';
  readonly id?: undefined;
  readonly snapshot: Snapshot;
}

/** Where a client stands in a session's log. */
export interface Cursor {
  lastEventId: number;
  /** Of the session that those ids belong to. */
  createdAt?: number;
}

interface Followed {
  readonly http: Http;
  readonly id: string;
  /** Of its events. */
  readonly path: string;
  readonly cursor: Cursor;
  /** Whether to skip all that has happened so far. */
  readonly fresh: boolean;
}

/** A session's events past the cursor, through drops and gaps. The cursor moves when the consumer comes back. */
export function follow(
  { http, id, path, cursor, fresh }: Followed,
  options: StreamOptions,
  signal: AbortSignal,
): AsyncGenerator<SessionEvent | SequenceGap> {
  const snapshot = () => http.request(routes.getSnapshot, { id }, { signal });
  const moveTo = ({ lastEventId, createdAt }: Cursor) => {
    // Once this subscription has ended the cursor may be another's.
    if (!signal.aborted) Object.assign(cursor, { lastEventId, createdAt });
  };
  // Asked at once, so that "now" is when the subscription was made rather than first read.
  let start = fresh ? snapshot().catch(() => undefined) : undefined;

  /** Returns true at a gap, and false at the end of the session. */
  async function* readUntilGap(connected: () => void): AsyncGenerator<SessionEvent, boolean> {
    for await (const item of connect(http, path, { 'last-event-id': String(cursor.lastEventId) }, signal)) {
      if ('headers' in item) {
        const createdAt = Number(item.headers.get(CREATED_AT_HEADER));
        connected();
        if ((cursor.createdAt ?? createdAt) !== createdAt) return true;
        moveTo({ ...cursor, createdAt });
        continue;
      }
      const event = check(sessionEventSchema, item.data).data;
      if (event) {
        yield event;
        moveTo({ ...cursor, lastEventId: event.id });
        if (event.type === 'session_exited') return false;
        continue;
      }
      // What is neither is from a newer server, and is passed over.
      const notice = streamNoticeSchema.safeParse(item.data).data;
      if (notice?.type === 'sequence_gap') return true;
      if (notice) throw new NetworkError(`The server closed the stream: ${notice.type}.`);
    }
    return false;
  }

  return reconnecting(http, options, signal, async function* (connected): AsyncGenerator<
    SessionEvent | SequenceGap
  > {
    if (start) moveTo((await start) ?? (await snapshot()));
    start = undefined;
    while (yield* readUntilGap(connected)) {
      const now = await snapshot();
      const { lastEventId, createdAt } = now;
      yield { type: 'sequence_gap', snapshot: now };
      moveTo({ lastEventId, createdAt });
    }
  });
}
