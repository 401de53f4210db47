import type { OwnerContext } from 'capbroker/host';
import { pause } from '#protocol';
import { missesAfter, reopenMs } from './list-pace.js';
import type { StreamWatcher } from './subscription.js';

/** These are the SDK's to deal with: a redirect, a need to sign in, and a server that has no such stream. */
const isFinal = (status: number) => status < 400 || [401, 403, 405].includes(status);

/**
 * The GET stream on which a 2025 server tells of changes. The SDK asks for it again whenever it ends, but gives up
 * after two refusals, and never slows down. So its request is held here until there is a stream to give it.
 */
export class NoticeStream {
  isOpen = false;
  watcher: StreamWatcher | undefined;
  #misses = 0;
  #hasBeenOpen = false;

  constructor(
    private readonly clock: OwnerContext['clock'],
    private readonly onError: (error: Error) => void,
  ) {}

  async open(request: () => Promise<Response>, signal: AbortSignal): Promise<Response> {
    const { clock } = this;
    for (; ; this.#misses++) {
      // A stream that the server has never given is no reason for the process to stay.
      const purpose = this.#hasBeenOpen ? 'reconnect' : 'probe';
      if (this.#misses > 0) await pause(clock, reopenMs(this.#misses), purpose, signal);
      signal.throwIfAborted();
      try {
        const response = await request();
        if (response.ok) return this.#watched(response);
        if (isFinal(response.status)) return response;
        await response.body?.cancel();
        throw new Error(`its stream of notifications was refused (HTTP ${response.status})`);
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof Error) this.onError(error);
      }
    }
  }

  #watched({ body, headers }: Response): Response {
    const began = this.clock.now();
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    const ended = () => {
      this.isOpen = false;
      this.#misses = missesAfter(this.#misses, this.clock.now() - began);
      this.watcher?.lost();
    };
    this.isOpen = this.#hasBeenOpen = true;
    this.watcher?.opened();
    (body?.pipeTo(writable) ?? writable.close()).then(ended, ended);
    return new Response(readable, { headers });
  }
}
