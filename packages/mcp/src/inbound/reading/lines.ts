import { type Limits, Pile, Splitter } from '#protocol';
import { roomFor } from '../room.js';

const OPEN = 0x7b;
const CLOSE = 0x7d;
const INDENTS = [0x20, 0x09];
/** Of a line that cannot be a message, such as a progress bar, no more is kept. */
const NOISE_BYTES = 64 * 1024;

const opensSpread = (line: Buffer) => line.length <= 3 && line.toString().trimEnd() === '{';

/** Cuts a child's output into lines. JSON that is spread over indented lines counts as one. */
export class Lines {
  readonly #lines: Splitter;
  readonly #spread: Pile;
  #mayBeMessage = false;

  constructor(private readonly limits: Limits) {
    this.#lines = new Splitter(roomFor('a line', limits));
    this.#spread = new Pile(roomFor('a line', limits));
  }

  /** Gives undefined for a line that it keeps for later, so that every line counts toward the reader's pace. */
  *push(chunk: Buffer): Generator<Buffer | undefined> {
    const { rest } = this.#lines;
    const lastLine = chunk.lastIndexOf('\n') + 1;
    for (const line of this.#lines.push(chunk)) yield* this.#join(line);
    this.#mayBeMessage = (lastLine === 0 && this.#mayBeMessage) || chunk.includes(OPEN, lastLine);
    if (!this.#mayBeMessage && this.#spread.length === 0 && rest.length > NOISE_BYTES) yield rest.take();
  }

  /** What had no line break when the output ended. */
  end(): Buffer {
    return Buffer.concat([this.#spread.take(), this.#lines.rest.take()]);
  }

  *#join(line: Buffer): Generator<Buffer | undefined> {
    const spread = this.#spread;
    const [first = 0] = line;
    if (spread.length > 0 && (first === CLOSE || INDENTS.includes(first))) {
      spread.add(line);
      yield first === CLOSE || spread.length > this.limits.maxMessageBytes ? spread.take() : undefined;
      return;
    }
    if (spread.length > 0) yield spread.take();
    if (opensSpread(line)) spread.add(line);
    else yield line;
  }
}
