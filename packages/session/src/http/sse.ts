import type { ServerResponse } from 'node:http';
import { KEEP_ALIVE_MS } from '#contract';
import type { CancelTimer, Clock } from '#protocol';

/** How long a reader has to take what is left once its stream has ended. */
const LINGER_MS = 30_000;

export const frame = (data: string, id?: number) =>
  `${id === undefined ? '' : `id: ${id}\n`}data: ${data}\n\n`;

/** One open response of server-sent events. It is written to directly, since that shows when a reader stalls. */
export class SseResponse {
  readonly #out: ServerResponse;
  readonly #clock: Clock;
  #cancelTimer: CancelTimer | undefined;

  constructor(out: ServerResponse, clock: Clock, headers: Record<string, string> = {}) {
    this.#out = out;
    this.#clock = clock;
    out.writeHead(200, {
      'content-type': 'text/event-stream; charset=utf-8',
      // These two ask proxies not to buffer or compress.
      'cache-control': 'no-cache, no-transform',
      'x-accel-buffering': 'no',
      ...headers,
    });
    this.onClose(() => this.#cancelTimer?.());
    this.#keepAlive();
  }

  get open(): boolean {
    return !this.#out.writableEnded && !this.#out.destroyed;
  }

  get blocked(): boolean {
    return this.#out.writableNeedDrain;
  }

  write(text: string): void {
    if (this.open) this.#out.write(text);
  }

  end(last = ''): void {
    if (!this.open) return;
    this.#out.end(last);
    this.#cancelTimer?.();
    this.#cancelTimer = this.#clock.scheduleTimeout(() => this.#out.destroy(), LINGER_MS, {
      purpose: 'shutdown',
    });
  }

  onDrain(callback: () => void): void {
    this.#out.on('drain', callback);
  }

  onClose(callback: () => void): void {
    if (this.#out.destroyed) queueMicrotask(callback);
    else this.#out.once('close', callback);
  }

  #keepAlive(): void {
    if (!this.blocked) this.write(': keep-alive\n\n');
    this.#cancelTimer = this.#clock.scheduleTimeout(() => this.#keepAlive(), KEEP_ALIVE_MS, {
      purpose: 'heartbeat',
    });
  }
}
