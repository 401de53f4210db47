import { ConnectionError } from '#protocol';

interface Closable {
  close(): Promise<void>;
}

const hostClosed = () => new ConnectionError('closed', 'The host is closed.');

/** The listeners and children of one host, including those still starting, so that closing it leaves none. */
export class Resources {
  readonly #held = new Set<Promise<Closable | undefined>>();
  readonly #starting = new AbortController();

  /** `start` is told by its signal to give up if the host closes first. */
  async open<Resource extends Closable>(
    start: (signal: AbortSignal) => Promise<Resource>,
  ): Promise<Resource> {
    const { signal } = this.#starting;
    signal.throwIfAborted();
    const starting = start(signal);
    const held = starting.catch(() => {
      this.#held.delete(held);
      return undefined;
    });
    this.#held.add(held);
    const resource = await starting;
    signal.throwIfAborted();
    const close = async () => {
      await resource.close();
      this.#held.delete(held);
    };
    return { ...resource, close };
  }

  refuseMore(): void {
    this.#starting.abort(hostClosed());
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#held].map(async (held) => (await held)?.close()));
    this.#held.clear();
  }
}
