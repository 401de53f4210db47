import type { ClientOptions } from 'capbroker/client';
import { onAbort, type ScheduleTimeout } from '#protocol';
import { settle } from '../settle.js';
import type { Model } from './model.js';

/** A client's pauses between tries are random, so here they are all made this long. */
export const RETRY_MS = 200;
const SLOW_TICKS = 4;

/** What lies between the clients and whichever server is up. */
export class Network {
  server: typeof fetch | undefined;
  /** Whether the reply to the next request that changes something is lost. */
  losesReply = false;
  /** Aborts to break every request and stream that is open. */
  #line = new AbortController();

  constructor(private readonly model: Model) {}

  get options(): ClientOptions {
    const { clock } = this.model;
    const scheduleTimeout: ScheduleTimeout = (callback, ms, about) =>
      clock.scheduleTimeout(callback, about.purpose === 'reconnect' ? RETRY_MS : ms, about);
    return {
      url: 'http://sessions.invalid',
      token: 'none',
      fetch: this.#fetch,
      scheduleTimeout,
      now: clock.now,
    };
  }

  get slowOptions(): ClientOptions {
    const slowly: typeof fetch = async (address, init) => {
      const response = await this.#fetch(address, init);
      // The model must know at once which sessions there are.
      for (let ticks = init?.method === 'DELETE' ? 0 : SLOW_TICKS; ticks > 0; ticks--) await settle();
      return response;
    };
    return { ...this.options, fetch: slowly };
  }

  cut(): void {
    this.#line.abort(new Error('the connection was cut'));
    this.#line = new AbortController();
  }

  readonly #fetch: typeof fetch = async (address, init = {}) => {
    const { server, model } = this;
    const isLost = this.losesReply && init.method === 'POST';
    if (isLost) this.losesReply = false;
    if (!server) throw new Error('the server is down');
    const either = new AbortController();
    for (const signal of [this.#line.signal, init.signal]) {
      if (signal?.aborted) either.abort(signal.reason);
      if (signal) onAbort(signal, () => either.abort(signal.reason));
    }
    model.activity++;
    const response = await server(address, { ...init, signal: either.signal }).catch((cause) => {
      // A closed server says so in process, where over a socket there would be no reply.
      throw new Error('there was no reply', { cause });
    });
    model.activity++;
    // A server that has crashed here goes on to close, and may be quicker to reply than to see the cut.
    either.signal.throwIfAborted();
    if (!isLost) return response;
    model.troubledAt.network = model.moment;
    await response.text();
    throw new Error('the reply was lost');
  };
}
