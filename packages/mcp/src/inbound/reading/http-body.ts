// The bodies of a server's HTTP responses, as the SDK should see them.
import { setImmediate } from 'node:timers/promises';
import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import { Pile, type Room } from '#protocol';
import type { Reply } from '../patient-fetch.js';
import { Events, type StreamEvent } from './events.js';
import { pacer } from './flood.js';
import { failed } from './replies.js';

const bufferOf = ({ buffer, byteOffset, byteLength }: Uint8Array) =>
  Buffer.from(buffer, byteOffset, byteLength);

export function eventOf(message: JSONRPCMessage): string {
  try {
    return `data: ${JSON.stringify(message)}\n\n`;
  } catch {
    const id = 'method' in message ? undefined : message.id;
    return id === undefined
      ? ''
      : eventOf(failed({ id }, "the server's reply is nested too deeply to be read"));
  }
}

/** Rejects if it outgrows its room. */
export async function wholeBody({ body }: Reply, room: Room): Promise<Buffer> {
  const pile = new Pile(room);
  await body?.pipeTo(new WritableStream({ write: (chunk) => pile.add(bufferOf(chunk)) }));
  return pile.take();
}

/** Its first `most` bytes. The rest is never read. */
export function clippedBody({ body }: Reply, most: number): ReadableStream<Uint8Array> | null {
  let left = most;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      stream.enqueue(chunk.subarray(0, left));
      left -= chunk.length;
      if (left <= 0) stream.terminate();
    },
  });
  // A failure reaches the reader through the stream.
  body?.pipeTo(writable).catch(() => {});
  return body && readable;
}

/** A stream of events that is read at a pace which leaves room for other work. */
export class EventBody {
  readonly readable: ReadableStream<Uint8Array>;
  readonly ended: Promise<void>;
  #stream: TransformStreamDefaultController<Uint8Array> | undefined;

  /** `rewrite` gives the text that stands for an event, in as many pieces as it has messages. */
  constructor({ body }: Reply, room: Room, rewrite: (event: StreamEvent) => Iterable<string>) {
    const events = new Events(room);
    const isTimeToYield = pacer();
    const pass = async (found: Iterable<StreamEvent | undefined>) => {
      // In few chunks, since a stream that is cut loses those that are still queued.
      let text = '';
      for (const event of found) {
        for (const piece of event ? rewrite(event) : ['']) {
          text += piece;
          if (!isTimeToYield()) continue;
          this.add(text);
          text = '';
          await setImmediate();
        }
      }
      this.add(text);
    };
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
      start: (stream) => {
        this.#stream = stream;
      },
      transform: (chunk) => pass(events.push(bufferOf(chunk))),
      flush: () => pass(events.end()),
    });
    this.readable = readable;
    // A failure reaches the reader through the stream.
    this.ended = (body?.pipeTo(writable) ?? writable.close()).catch(() => {});
  }

  /** Throws if the stream has ended. */
  add(text: string): void {
    if (text) this.#stream?.enqueue(Buffer.from(text));
  }
}
