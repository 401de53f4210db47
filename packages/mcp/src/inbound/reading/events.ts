// The SDK's parser of event streams takes text, and keeps all of it. This one bounds the bytes before they are decoded.
import { Pile, type Room, Splitter } from '#protocol';

const CARRIAGE_RETURN = 0x0d;
const FIELD = /^(?:\xef\xbb\xbf)?(data|event|id|retry): ?/;
const LONGEST_FIELD_NAME = 10;
const LONGEST_FIELD = 8 * 1024;
const BARE_JSON = /^[{[]/;

export interface StreamEvent {
  readonly data: Buffer;
  readonly event?: string;
  readonly id?: string;
  readonly retry?: string;
}

/** Cuts a stream of bytes into server-sent events. */
export class Events {
  readonly #lines: Splitter;
  readonly #data: Pile;
  #fields: Record<string, string> | undefined;
  #afterReturn = false;

  constructor(room: Room) {
    this.#lines = new Splitter(room);
    this.#data = new Pile(room);
  }

  /** Gives undefined for a line that completes no event, so that every line counts toward the reader's pace. */
  *push(chunk: Buffer): Generator<StreamEvent | undefined> {
    for (const line of this.#lines.push(this.#withPlainBreaks(chunk))) yield this.#read(line);
  }

  /** Some servers end their stream without ending its last event. */
  end(): Iterable<StreamEvent | undefined> {
    return this.push(Buffer.from('\n\n\n'));
  }

  #read(line: Buffer): StreamEvent | undefined {
    if (line.length === 1) {
      const event = this.#fields && { ...this.#fields, data: this.#data.take() };
      this.#fields = undefined;
      return event;
    }
    const head = line.toString('latin1', 0, LONGEST_FIELD_NAME);
    const [prefix = '', name] = FIELD.exec(head) ?? [];
    if (!name) return BARE_JSON.test(head) ? { data: line } : undefined;
    this.#fields ??= {};
    if (name === 'data') this.#data.add(line.subarray(prefix.length));
    else if (line.length <= LONGEST_FIELD)
      this.#fields[name] = line.toString('utf8', prefix.length, line.length - 1);
    return undefined;
  }

  /** One kind of line break, of the three that a stream may use. */
  #withPlainBreaks(chunk: Buffer): Buffer {
    if (chunk.length === 0 || !(this.#afterReturn || chunk.includes(CARRIAGE_RETURN))) return chunk;
    const text = chunk.toString('latin1');
    const fresh = this.#afterReturn && text.startsWith('\n') ? text.slice(1) : text;
    this.#afterReturn = text.endsWith('\r');
    return Buffer.from(fresh.replace(/\r\n?/g, '\n'), 'latin1');
  }
}
