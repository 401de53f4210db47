import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Channel, decodeMessage, defaultLimits, type Log, type RawFrame } from '#protocol';
import { type Child, childChannel } from '#transport';
import { tightLimits } from '../conform/raw-link.js';
import { piecesOf, respell } from './spelling.js';
import type { Quirk, Write } from './transcript.js';

/** Long enough, as a rule, for one piece to be read before the next is written. Nothing is judged by it. */
const BETWEEN_PIECES_MS = 1;

/** A child's standard input and output, with a say in how each message is spelt and written. */
export class Wire {
  readonly channel: Channel;
  quirks: readonly Quirk[] = [];
  /** Hears each frame of the provider before it is judged. */
  onFrame: (frame: RawFrame) => void = () => {};
  readonly #child: Child;
  #unwritten: Uint8Array[] = [];
  #isHolding = false;
  #writing = Promise.resolve();

  constructor(child: Child, log: Log) {
    this.#child = child;
    const stdin = new Writable({
      write: (bytes: Uint8Array, _encoding, done) => {
        this.#unwritten.push(bytes);
        done();
      },
    });
    // Far above the limit in the welcome, so that a message over that one is measured.
    const inner = childChannel({ ...child, stdin }, defaultLimits.maxMessageBytes, log);
    this.channel = {
      get encoding() {
        return inner.encoding;
      },
      networked: false,
      listen: (listener) =>
        inner.listen({
          message: (bytes) => {
            for (const frame of this.#decode(bytes)) this.onFrame(frame);
            listener.message(bytes);
          },
          closed: (fault) => listener.closed(fault),
        }),
      send: (message) => this.#send(inner, message),
      close: () => inner.close(),
      destroy: () => inner.destroy(),
    };
  }

  /** Writes what `send` sends, in this way. What is `glued` waits for the next write. */
  async write(how: Write, send: () => void): Promise<void> {
    this.#isHolding = true;
    send();
    this.#isHolding = false;
    if (how !== 'glued') await this.#flush(how === 'split');
  }

  async end(): Promise<void> {
    await this.#flush(false);
    this.#child.stdin.end();
  }

  #send(inner: Channel, message: Uint8Array): void {
    const respelt = respell(inner.encoding, message, this.quirks);
    if (inner.encoding === 'json' && this.quirks.includes('blank_lines'))
      this.#unwritten.push(Buffer.from('\n'));
    inner.send(respelt.length <= tightLimits.maxMessageBytes ? respelt : message);
    if (!this.#isHolding) void this.#flush(false);
  }

  /** Queued, so that a pong cannot land between the pieces of another message. */
  #flush(inPieces: boolean): Promise<void> {
    const bytes = Buffer.concat(this.#unwritten.splice(0));
    const { stdin } = this.#child;
    this.#writing = this.#writing.then(async () => {
      for (const [at, piece] of (inPieces ? piecesOf(bytes) : [bytes]).entries()) {
        if (at > 0) await sleep(BETWEEN_PIECES_MS);
        if (stdin.writable && piece.length > 0) stdin.write(piece);
      }
    });
    return this.#writing;
  }

  #decode(bytes: Uint8Array): readonly RawFrame[] {
    try {
      return decodeMessage(this.channel.encoding, bytes, tightLimits.maxDepth);
    } catch {
      // The listener decodes it too, and names the rule that it breaks.
      return [];
    }
  }
}
