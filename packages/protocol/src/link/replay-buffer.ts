import { Queue } from './queue.js';

/**
 * The encoded frames that a peer has not yet confirmed. A frame's number is its place in the order of
 * sending, from 1, so both ends know it by counting and it takes no room on the wire.
 */
export class ReplayBuffer {
  readonly #frames = new Queue<Uint8Array>();
  #confirmed = 0;
  #written = 0;
  #everWritten = 0;
  #bytes = 0;

  get bytes(): number {
    return this.#bytes;
  }

  /** The number of the last frame given to the current channel. */
  get written(): number {
    return this.#written;
  }

  push(frame: Uint8Array): void {
    this.#frames.push(frame);
    this.#bytes += frame.length;
  }

  /** The next frame that the current channel has not been given. */
  peek(): Uint8Array | undefined {
    return this.#frames.at(this.#written - this.#confirmed);
  }

  advance(): void {
    this.#everWritten = Math.max(this.#everWritten, ++this.#written);
  }

  /** Whether an honest peer can have received exactly this many frames. */
  allows(received: number): boolean {
    return received >= this.#confirmed && received <= this.#everWritten;
  }

  /** Forgets the frames up to number `received`, and hands each to `onForgotten`. */
  confirm(received: number, onForgotten?: (frame: Uint8Array) => void): void {
    for (; this.#confirmed < received; this.#confirmed++) {
      const frame = this.#frames.shift();
      this.#bytes -= frame?.length ?? 0;
      if (frame) onForgotten?.(frame);
    }
    this.#written = Math.max(this.#written, received);
  }

  /** Starts over on a new channel, with the first frame that the peer lacks. */
  rewind(received: number): void {
    this.confirm(received);
    this.#written = received;
  }

  clear(): void {
    this.confirm(this.#confirmed + this.#frames.length);
  }
}
