import type { Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { messageOf } from '#protocol';
import type { Context } from '../context.js';

/** Where a response is written: to a socket, or to a client in this process. */
export interface Outgoing extends Writable {
  writeHead(status: number, headers: Record<string, string>): Outgoing;
}

/** Text is gathered up to this length before it is written. */
const WRITE_LENGTH = 64 * 1024;
/** A reader that takes nothing for this long is cut off, if it is keeping a value from being removed. */
const STALL_MS = 60_000;

/** Short parts joined into ones that are worth a write. Only the last is shorter than that. */
export function* gathered(parts: Iterable<string>): Generator<string> {
  let text = '';
  for (const part of parts) {
    text += part;
    if (text.length < WRITE_LENGTH) continue;
    yield text;
    text = '';
  }
  if (text) yield text;
}

export const isWhole = (first: string): boolean => first.length < WRITE_LENGTH;

/** A response that is written no faster than it is read, so that a reader costs a write or two whatever it is sent. */
export class Outlet {
  /** True from the start of a `pour` to its end. Nothing else may be written meanwhile. */
  pouring = false;

  constructor(
    protected readonly out: Outgoing,
    protected readonly context: Context,
  ) {}

  get open(): boolean {
    return !this.out.writableEnded && !this.out.destroyed;
  }

  get blocked(): boolean {
    return this.out.writableNeedDrain;
  }

  /** Writes each text in turn, and holds the payloads that they are read from. Never rejects. */
  async pour(texts: Iterable<string>, payloadIds: readonly number[]): Promise<void> {
    const { store, log } = this.context;
    const release = store.sweeper.hold(payloadIds);
    this.pouring = true;
    try {
      for (const text of this.open ? texts : []) {
        if (!this.out.write(text)) await this.#room(payloadIds.length > 0);
        if (!this.open) break;
      }
    } catch (error) {
      log('error', `a reply was cut short: ${messageOf(error)}`);
      this.out.destroy();
    }
    this.pouring = false;
    release();
  }

  async #room(isHolding: boolean): Promise<void> {
    const { out } = this;
    const cancel = isHolding
      ? this.context.clock.scheduleTimeout(() => out.destroy(), STALL_MS, { purpose: 'idle' })
      : undefined;
    await new Promise<void>((resolve) => {
      const done = () => {
        out.off('drain', done).off('close', done);
        resolve();
      };
      out.on('drain', done).on('close', done);
    });
    cancel?.();
    // A quick reader drains within the same turn of the event loop, and would keep it to itself.
    await setImmediate();
  }
}
