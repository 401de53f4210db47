import { ConnectionError } from '#protocol';

interface Closable {
  close(): Promise<void>;
}

const hostClosed = () => new ConnectionError('closed', 'The host is closed.');

/** The resource itself where it can be changed, since only that has its private fields and its live state. */
function withClose<Resource extends Closable>(resource: Resource, close: Closable['close']): Resource {
  const own = { value: close, enumerable: true, writable: true, configurable: true };
  if (Reflect.defineProperty(resource, 'close', own)) return resource;
  return Object.setPrototypeOf({ ...resource, close }, Object.getPrototypeOf(resource));
}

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
    const closeItself = resource.close.bind(resource);
    return withClose(resource, async () => {
      await closeItself();
      this.#held.delete(held);
    });
  }

  refuseMore(): void {
    this.#starting.abort(hostClosed());
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#held].map(async (held) => (await held)?.close()));
    this.#held.clear();
  }
}
