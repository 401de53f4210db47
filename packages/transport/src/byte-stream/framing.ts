import {
  type ConnectionError,
  defaultLimits,
  type Encoding,
  fillsLargeBuffer,
  hasTooManyValues,
  isRecord,
  joinedMessage,
  oversized,
} from '#protocol';

/** Starts a CBOR record. 0xFF never occurs in UTF-8, so no text that a program prints can pass for one. */
const MARKER = Buffer.from([0xff, 0x43, 0x42, 0x31]);
const MARKER_START = 0xff;
const HEADER_BYTES = MARKER.length + 4;
const NEWLINE = 0x0a;
const LINE_BREAK = Buffer.from([NEWLINE]);
const BYTE_ORDER_MARK = Buffer.from('\ufeff');
const CARRIAGE_RETURN = 0x0d;
/** What a line may hold besides its message: a byte order mark and a carriage return. */
const LINE_EXTRAS = BYTE_ORDER_MARK.length + 1;
/** Noise is reported in pieces of at most this. */
const NOISE_BYTES = 4096;

/** Each piece costs an object, so this many are joined into one. */
const MOST_LOOSE_PIECES = 1024;
/** Room for a frame's `kind`, with spaces around it. */
const KIND_BYTES = 128;

const OUR_KINDS = /^(?:link|client\.capability)\./;
const KIND = /"kind"\s*:\s*"(?:link|client\.capability)\./;
const OPENS_WITH_KIND = /^\s*(?:\[\s*)?\{\s*"kind"\s*:\s*"(?:link|client\.capability)\./;

/**
 * The pieces to write for one message: a length-prefixed CBOR record, or a line of JSON. On a `shared`
 * stream other output may have left a line unfinished, so JSON starts a new one.
 */
export function frameMessage(encoding: Encoding, message: Uint8Array, shared = false): Uint8Array[] {
  if (encoding === 'json') return shared ? [LINE_BREAK, message, LINE_BREAK] : [message, LINE_BREAK];
  const header = Buffer.allocUnsafe(HEADER_BYTES);
  header.set(MARKER);
  header.writeUInt32BE(message.length, MARKER.length);
  return [header, message];
}

/** Programs log JSON too, so a line is a message only if its own frames have one of our kinds. */
function isMessage(line: Buffer): boolean {
  if (OPENS_WITH_KIND.test(line.toString('latin1', 0, KIND_BYTES))) return true;
  const text = line.toString();
  // An escape may hide a kind from the search.
  if (!(KIND.test(text) || text.includes('\\u00')) || hasTooManyValues(line, defaultLimits.maxValues))
    return false;
  try {
    const [first]: unknown[] = [JSON.parse(text)].flat();
    return isRecord(first) && typeof first.kind === 'string' && OUR_KINDS.test(first.kind);
  } catch {
    return false;
  }
}

interface DeframerOutput {
  message(bytes: Uint8Array): void;
  noise(text: string): void;
  /** The stream cannot be read further. */
  fault(error: ConnectionError): void;
  /** Nothing refers any longer to this large piece of input. */
  copied?(chunk: Buffer): void;
}

/** Finds the messages in a byte stream that may also carry other output. The first one fixes the encoding. */
export class Deframer {
  readonly #maxMessageBytes: number;
  readonly #output: DeframerOutput;
  readonly #header = Buffer.alloc(HEADER_BYTES);
  #encoding: Encoding | undefined;
  #reading: 'line' | 'long_noise' | 'header' | 'record' | 'nothing' = 'line';
  #headerLength = 0;
  #recordLength = 0;
  #pieces: Buffer[] = [];
  /** How many of the first pieces are joined ones. */
  #joined = 0;
  #length = 0;
  /** The end of what has been searched of a long line. */
  #tail = '';
  /** Large pieces of input to which only `#pieces` refer. */
  #held: Buffer[] = [];
  /** Whether a part of the input now being read was passed on without a copy. */
  #isShared = false;

  constructor(maxMessageBytes: number, output: DeframerOutput, encoding?: Encoding) {
    this.#maxMessageBytes = maxMessageBytes;
    this.#output = output;
    this.#encoding = encoding;
  }

  get encoding(): Encoding | undefined {
    return this.#encoding;
  }

  push(chunk: Buffer): void {
    let at = 0;
    this.#isShared = false;
    while (at < chunk.length && this.#reading !== 'nothing') {
      if (this.#reading === 'record') at = this.#readRecord(chunk, at);
      else if (this.#reading === 'header') at = this.#readHeader(chunk, at);
      else at = this.#readLine(chunk, at);
    }
    if (this.#reading === 'record' && !this.#isShared && fillsLargeBuffer(chunk)) this.#held.push(chunk);
  }

  /** The stream has ended. Whatever is left with no line break is noise, even half a message. */
  end(): void {
    if (this.#reading === 'line' || this.#reading === 'long_noise') this.#report(this.#take());
    this.#reading = 'nothing';
  }

  #keep(piece: Buffer): void {
    if (piece.length === 0) return;
    this.#pieces.push(piece);
    this.#length += piece.length;
    if (this.#pieces.length - this.#joined === MOST_LOOSE_PIECES)
      this.#joined = this.#pieces.push(Buffer.concat(this.#pieces.splice(this.#joined)));
  }

  #take(): Buffer {
    return this.#takeWith(Buffer.concat);
  }

  #takeWith<Joined>(join: (pieces: Buffer[], length: number) => Joined): Joined | Buffer {
    const only = this.#pieces.length === 1 ? this.#pieces[0] : undefined;
    const bytes = only ?? join(this.#pieces, this.#length);
    if (only) this.#isShared = true;
    else for (const chunk of this.#held) this.#output.copied?.(chunk);
    this.#pieces = [];
    this.#held.length = this.#joined = this.#length = 0;
    return bytes;
  }

  #report(noise: Buffer): void {
    const text = noise.toString('utf8', 0, NOISE_BYTES).trimEnd();
    if (text) this.#output.noise(text);
  }

  #fail(): void {
    this.#reading = 'nothing';
    this.#pieces = [];
    this.#held = [];
    this.#output.fault(oversized(this.#maxMessageBytes));
  }

  #readLine(chunk: Buffer, start: number): number {
    if (chunk[start] === MARKER_START && this.#encoding !== 'json') {
      if (this.#length > 0) this.#report(this.#take());
      this.#reading = 'header';
      this.#headerLength = 0;
      return start;
    }
    const end = this.#endOfText(chunk, start);
    const text = chunk.subarray(start, end);
    if (this.#reading === 'line') this.#keep(text);
    else this.#searchLongLine(text);
    if (chunk[end] === MARKER_START) return end;

    if (this.#length > (this.#encoding === 'cbor' ? NOISE_BYTES : this.#maxMessageBytes + LINE_EXTRAS))
      this.#dropLongLine();
    if (end === chunk.length || this.#reading === 'nothing') return chunk.length;
    this.#reading = 'line';
    this.#endLine(this.#take());
    return end + 1;
  }

  /** Where the line ends, or a record may begin. Two searches would each run past the other's find, again and again. */
  #endOfText(chunk: Buffer, start: number): number {
    if (this.#encoding === 'json') {
      const newline = chunk.indexOf(NEWLINE, start);
      return newline < 0 ? chunk.length : newline;
    }
    let at = start;
    while (at < chunk.length && chunk[at] !== NEWLINE && chunk[at] !== MARKER_START) at++;
    return at;
  }

  #dropLongLine(): void {
    const line = this.#take();
    this.#reading = 'long_noise';
    this.#tail = '';
    if (!this.#searchLongLine(line)) this.#report(line);
  }

  /** Fails, and returns true, if a line that is too long to keep has a frame's kind in it, however late. */
  #searchLongLine(piece: Buffer): boolean {
    if (this.#encoding === 'cbor') return false;
    const text = this.#tail + piece.toString('latin1');
    this.#tail = text.slice(-KIND_BYTES);
    if (!KIND.test(text)) return false;
    this.#fail();
    return true;
  }

  #endLine(raw: Buffer): void {
    const start = BYTE_ORDER_MARK.equals(raw.subarray(0, 3)) ? 3 : 0;
    const line = raw.subarray(start, raw.at(-1) === CARRIAGE_RETURN ? -1 : undefined);
    if (this.#encoding === 'cbor' || !isMessage(line)) {
      this.#report(line);
      return;
    }
    this.#encoding = 'json';
    if (line.length > this.#maxMessageBytes) this.#fail();
    else this.#output.message(line);
  }

  #readHeader(chunk: Buffer, start: number): number {
    let at = start;
    for (; at < chunk.length && this.#headerLength < HEADER_BYTES; at++) {
      const byte = chunk[at] ?? 0;
      if (this.#headerLength < MARKER.length && byte !== MARKER[this.#headerLength]) {
        // It was only binary noise. This byte may begin the real thing, so it is read again.
        this.#reading = 'line';
        return at;
      }
      this.#header[this.#headerLength++] = byte;
    }
    if (this.#headerLength < HEADER_BYTES) return at;
    this.#encoding = 'cbor';
    this.#recordLength = this.#header.readUInt32BE(MARKER.length);
    this.#reading = 'record';
    if (this.#recordLength <= this.#maxMessageBytes) return this.#readRecord(chunk, at);
    this.#fail();
    return at;
  }

  #readRecord(chunk: Buffer, start: number): number {
    const end = Math.min(chunk.length, start + this.#recordLength - this.#length);
    this.#keep(chunk.subarray(start, end));
    if (this.#length === this.#recordLength) {
      this.#reading = 'line';
      this.#output.message(this.#takeWith(joinedMessage));
    }
    return end;
  }
}
