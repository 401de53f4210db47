import { KEEP_ALIVE_MS } from '#contract';
import type { CancelTimer } from '#protocol';
import type { Context } from '../context.js';
import { type Outgoing, Outlet } from './outlet.js';
import type { Visitor } from './visitor.js';

/** How long a reader has to take what is left once its stream is to end. */
const LINGER_MS = 30_000;

export const frame = (data: string) => `data: ${data}\n\n`;

/** One open response of server-sent events. It is written to directly, since that shows when a reader stalls. */
export class SseResponse extends Outlet {
  #cancelTimer: CancelTimer | undefined;
  #last: string | undefined;

  constructor(
    out: Outgoing,
    private readonly visitor: Visitor,
    context: Context,
    headers: Record<string, string> = {},
  ) {
    super(out, context);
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

  /** Whether more may be poured, now or once this pour is over. */
  get takesMore(): boolean {
    return this.open && this.#last === undefined;
  }

  override async pour(texts: Iterable<string>, payloadIds: readonly number[]): Promise<void> {
    await super.pour(texts, payloadIds);
    if (this.open && this.#last !== undefined) this.out.end(this.#last);
  }

  /** Ends the stream, after what is being poured. */
  end(last = ''): void {
    if (!this.takesMore) return;
    this.#last = last;
    if (!this.pouring) this.out.end(last);
    this.#cancelTimer?.();
    this.#cancelTimer = this.context.clock.scheduleTimeout(() => this.out.destroy(), LINGER_MS, {
      purpose: 'shutdown',
    });
  }

  onDrain(callback: () => void): void {
    this.out.on('drain', callback);
  }

  onClose(callback: () => void): void {
    if (this.out.destroyed) queueMicrotask(callback);
    else this.out.once('close', callback);
  }

  #keepAlive(): void {
    if (this.open && !this.pouring && !this.blocked) this.out.write(': keep-alive\n\n');
    const again = () => {
      this.#keepAlive();
      // The client then connects afresh, and is judged as whoever its token says by now.
      void this.visitor.isUnchanged?.().then((isUnchanged) => isUnchanged || this.end());
    };
    this.#cancelTimer = this.context.clock.scheduleTimeout(again, KEEP_ALIVE_MS, { purpose: 'heartbeat' });
  }
}
