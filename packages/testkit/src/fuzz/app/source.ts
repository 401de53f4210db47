import { Readable } from 'node:stream';
import type { SOURCES } from './transcript.js';

type Item = { readonly done?: boolean; readonly value?: unknown } | Error;

/** A stream that a tool returns, fed by hand. It never ends by itself, so it must be closed while a read waits. */
export class Source {
  readonly stream: AsyncIterable<unknown>;
  /** Whether it has been given its end, or a failure. */
  isSpent = false;
  /** Whether its reader has closed it, or has read it to its end. */
  isLetGo = false;
  readonly #items: Item[] = [];
  #wake: (() => void) | undefined;

  constructor(kind: (typeof SOURCES)[number]) {
    const close = () => {
      this.isLetGo = true;
      this.#wake?.();
    };
    const iterator: AsyncIterator<unknown> = {
      next: () => this.#next(),
      async return() {
        close();
        throw new Error('closing failed');
      },
    };
    if (kind === 'iterator') this.stream = { [Symbol.asyncIterator]: () => iterator };
    else this.stream = kind === 'web' ? this.#webStream(close) : this.#nodeStream(close);
  }

  push(item: Item): void {
    this.#items.push(item);
    this.#wake?.();
  }

  async #next(): Promise<IteratorResult<unknown>> {
    while (this.#items.length === 0 && !this.isLetGo) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    const item = this.isLetGo ? undefined : this.#items.shift();
    if (item && !(item instanceof Error) && !item.done) return { value: item.value };
    this.isLetGo = true;
    if (item instanceof Error) throw item;
    return { done: true, value: undefined };
  }

  #webStream(cancel: () => void): AsyncIterable<unknown> {
    const pull = async (controller: ReadableStreamDefaultController) => {
      const { done, value } = await this.#next();
      if (done) controller.close();
      else controller.enqueue(value);
    };
    return new ReadableStream({ pull, cancel }, { highWaterMark: 0 });
  }

  #nodeStream(close: () => void): AsyncIterable<unknown> {
    const stream = new Readable({
      objectMode: true,
      highWaterMark: 0,
      read: () =>
        void this.#next().then(
          ({ done, value }) => stream.push(done ? null : value),
          (error) => stream.destroy(error),
        ),
      destroy(error, done) {
        close();
        done(error);
      },
    });
    return stream;
  }
}
