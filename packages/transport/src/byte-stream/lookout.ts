import { availableParallelism } from 'node:os';

/** The longest that it stays awake for an answer, in milliseconds. */
const PATIENCE_MS = 0.5;

/**
 * Keeps the event loop from sleeping while a peer answers at once: waking a process costs more than a call does.
 * It stays awake only if the last answer came in time, so calls that come now and then cost nothing more.
 */
export class Lookout {
  #wroteAt: number | undefined;
  #isPeerPrompt = false;
  #isAwake = false;

  constructor(
    private readonly now: () => number,
    private readonly nextTurn: (callback: () => void) => void,
  ) {}

  wrote(): void {
    this.#wroteAt = this.now();
    if (this.#isPeerPrompt && !this.#isAwake) this.#stayAwake();
  }

  heard(): void {
    this.#judgePeer();
    this.#wroteAt = undefined;
  }

  #judgePeer(): void {
    if (this.#wroteAt !== undefined) this.#isPeerPrompt = this.now() - this.#wroteAt < PATIENCE_MS;
  }

  #stayAwake(): void {
    this.#isAwake = true;
    this.nextTurn(this.#look);
  }

  readonly #look = () => {
    this.#isAwake = false;
    this.#judgePeer();
    if (this.#wroteAt !== undefined && this.#isPeerPrompt) this.#stayAwake();
  };
}

/** None on one core, where staying awake would keep the peer from answering. */
export const postLookout = (): Lookout | undefined =>
  availableParallelism() > 1 ? new Lookout(() => performance.now(), setImmediate) : undefined;
