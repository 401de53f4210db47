import type { FetchLike, Transport } from '@modelcontextprotocol/client';
import { hasTooManyValues } from '#protocol';
import { refuse, type Screening, screen, screeningOf, tooManyValues } from '../screen.js';
import { Splitter } from '../splitter.js';
import type { PatientFetch } from './patient-fetch.js';
import { roomFor } from './room.js';

type Filter = TransformStream<Uint8Array, Uint8Array>;

const CARRIAGE_RETURN = 0x0d;
const EVENT_STREAM = /^\s*text\/event-stream/i;
const ALL_BUT_DATA = /^data:|^.+/gm;

const bufferOf = ({ buffer, byteOffset, byteLength }: Uint8Array) =>
  Buffer.from(buffer, byteOffset, byteLength);

/** Gives the chunks of an event stream one kind of line break, of the three that it may use. */
function withPlainBreaks(): (chunk: Buffer) => Buffer {
  let afterReturn = false;
  return (chunk) => {
    if (chunk.length === 0 || !(afterReturn || chunk.includes(CARRIAGE_RETURN))) return chunk;
    const text = chunk.toString('latin1');
    const fresh = afterReturn && text.startsWith('\n') ? text.slice(1) : text;
    afterReturn = text.endsWith('\r');
    return Buffer.from(fresh.replace(/\r\n?/g, '\n'), 'latin1');
  };
}

/** An event is counted whole, field names and all, so one within the limit is passed on untouched. */
function screenEvent(event: Buffer, screening: Screening): Buffer | undefined {
  if (!hasTooManyValues(event, screening.limits.maxValues)) return event;
  const standIn = refuse(
    Buffer.from(event.toString('latin1').replace(ALL_BUT_DATA, ''), 'latin1'),
    screening,
  );
  return standIn && Buffer.from(`data: ${standIn}\n`);
}

function eventFilter(screening: Screening): Filter {
  const events = new Splitter(roomFor('an event', screening.limits), '\n\n');
  const plain = withPlainBreaks();
  return new TransformStream({
    transform(chunk, stream) {
      const passed = [...events.push(plain(bufferOf(chunk)))].flatMap(
        (one) => screenEvent(one, screening) ?? [],
      );
      // As one chunk, since a stream that is cut loses those that are still queued.
      if (passed.length > 0) stream.enqueue(Buffer.concat(passed));
    },
    // An unfinished event is never parsed, but its `retry` counts.
    flush: (stream) => stream.enqueue(events.take()),
  });
}

function bodyFilter(screening: Screening): Filter {
  const body = new Splitter(roomFor('a reply', screening.limits));
  return new TransformStream({
    transform: (chunk) => void [...body.push(bufferOf(chunk))],
    flush(stream) {
      const passed = screen(body.take(), screening);
      if (!passed) throw new Error(tooManyValues('the reply', screening.limits));
      stream.enqueue(passed);
    },
  });
}

/** The `fetch` of an HTTP transport, which counts the values in every message before the SDK reads it. */
export function screenedFetch(
  fetch: PatientFetch,
  owner: Pick<Screening, 'limits' | 'log'>,
  send: Transport['send'],
): FetchLike {
  const screening = screeningOf(owner, send);
  return async (address, init) => {
    const reply = await fetch(address, init);
    const { body, ok, status, statusText, url, redirected } = reply;
    const headers = new Headers([...reply.headers]);
    // The SDK reads the answer to a GET as events, whatever its type.
    const isEvents = ok && (init?.method !== 'POST' || EVENT_STREAM.test(headers.get('content-type') ?? ''));
    const filter = isEvents ? eventFilter(screening) : bodyFilter(screening);
    // A failure reaches the reader through the filter.
    body?.pipeTo(filter.writable).catch(() => {});
    // The constructor takes none of these, or not every value of them that a server may send.
    return Object.defineProperties(new Response(body && filter.readable, { headers }), {
      ok: { value: ok },
      status: { value: status },
      statusText: { value: statusText },
      url: { value: url },
      redirected: { value: redirected },
    });
  };
}
