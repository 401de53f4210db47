// For the MCP and ACP adapters. They run only on Node, so this may use its Buffer.
const NEWLINE = 0x0a;
/** Each piece costs an object, so this many are joined into one. */
const MOST_LOOSE_PIECES = 1024;

/** How many bytes one message may take, and what to say of one that takes more. */
export interface Room {
  readonly bytes: number;
  readonly complaint: string;
}

/** The pieces of one message. */
export class Pile {
  length = 0;
  #pieces: Buffer[] = [];
  /** How many of the first pieces are joined ones. */
  #joined = 0;

  constructor(private readonly room: Room) {}

  /** Throws once the message has outgrown its room. */
  add(piece: Buffer): void {
    if (piece.length === 0) return;
    this.length += piece.length;
    if (this.length > this.room.bytes) throw new Error(this.room.complaint);
    if (this.#pieces.push(piece) - this.#joined === MOST_LOOSE_PIECES)
      this.#joined = this.#pieces.push(Buffer.concat(this.#pieces.splice(this.#joined)));
  }

  /** Empties it. */
  take(): Buffer {
    this.length = this.#joined = 0;
    return Buffer.concat(this.#pieces.splice(0));
  }
}

/** Cuts a stream of bytes into lines, each with its ending. */
export class Splitter {
  /** The line that has yet to end. */
  readonly rest: Pile;

  constructor(room: Room) {
    this.rest = new Pile(room);
  }

  /** What this chunk completes. Throws once a line has outgrown its room. */
  *push(chunk: Buffer): Generator<Buffer> {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE) + 1; end > 0; end = chunk.indexOf(NEWLINE, end) + 1) {
      const piece = chunk.subarray(start, end);
      start = end;
      if (this.rest.length === 0) yield piece;
      else {
        this.rest.add(piece);
        yield this.rest.take();
      }
    }
    this.rest.add(chunk.subarray(start));
  }
}
