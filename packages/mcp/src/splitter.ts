const NEWLINE = 0x0a;

/** How many bytes one message may take, and what to say of one that takes more. */
export interface Room {
  readonly bytes: number;
  readonly complaint: string;
}

/** Cuts a stream of bytes into lines, or into events, each with its ending. With no `ending` it only gathers. */
export class Splitter {
  #pieces: Buffer[] = [];
  #length = 0;

  constructor(
    private readonly room: Room,
    private readonly ending?: '\n' | '\n\n',
  ) {}

  /** What this chunk completes. Throws once the unfinished rest has outgrown its room. */
  *push(chunk: Buffer): Generator<Buffer> {
    let rest = chunk;
    for (let end = this.#endIn(rest); end > 0; end = this.#endIn(rest)) {
      this.#pieces.push(rest.subarray(0, end));
      rest = rest.subarray(end);
      yield this.take();
    }
    if (rest.length > 0) this.#pieces.push(rest);
    this.#length += rest.length;
    if (this.#length > this.room.bytes) throw new Error(this.room.complaint);
  }

  /** All that has been gathered since the last ending. */
  take(): Buffer {
    this.#length = 0;
    return Buffer.concat(this.#pieces.splice(0));
  }

  #endIn(chunk: Buffer): number {
    if (!this.ending) return 0;
    // An ending of two line breaks may lie across two chunks.
    if (chunk[0] === NEWLINE && this.#pieces.at(-1)?.at(-1) === NEWLINE) return 1;
    const at = chunk.indexOf(this.ending);
    return at < 0 ? 0 : at + this.ending.length;
  }
}
