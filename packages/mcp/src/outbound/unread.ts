// The SDK queues whatever is sent on a stream of events, whether or not the client reads it.
import { parse } from './front/message.js';

/** Past about this many unread bytes, logs and progress are dropped. */
const MOST_UNREAD = 4 * 1024 * 1024;
/** What a waiting event costs besides its own bytes. */
const OVERHEAD = 256;
/** So high that the queue is always here, where it can be measured. */
const ROOM = Number.MAX_SAFE_INTEGER;
const EXPENDABLE = ['notifications/message', 'notifications/progress'];

/** The SDK writes one event at a time. A comment only keeps the stream alive. */
function isExpendable(event: Uint8Array): boolean {
  const text = new TextDecoder().decode(event);
  return (
    text.startsWith(':') || EXPENDABLE.includes(parse(text.slice(text.indexOf('data:') + 5))?.method ?? '')
  );
}

/** The same response, with a bound on what waits in it. `hangUp` is called if what cannot be dropped piles up too. */
export function withBoundedBacklog(response: Response, hangUp: (() => void) | undefined): Response {
  if (!response.body || !response.headers.get('content-type')?.startsWith('text/event-stream'))
    return response;
  let overflow = 0;
  const backlog = new TransformStream<Uint8Array, Uint8Array>(
    {
      transform(event, queue) {
        const isFull = ROOM - (queue.desiredSize ?? 0) >= MOST_UNREAD;
        if (isFull && isExpendable(event)) return;
        overflow = isFull ? overflow + OVERHEAD + event.length : 0;
        queue.enqueue(event);
        if (overflow > MOST_UNREAD) hangUp?.();
      },
    },
    undefined,
    { highWaterMark: ROOM, size: (event) => OVERHEAD + event.length },
  );
  return new Response(response.body.pipeThrough(backlog), response);
}
