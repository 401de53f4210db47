import {
  bytesOf,
  chunkSize,
  type Encoding,
  type Limits,
  type Link,
  openSource,
  slices,
  splitResult,
  type ToolResult,
  toWireValue,
  weigh,
} from '#protocol';

/** The link to a host, and the terms agreed on it. */
export interface Uplink {
  readonly link: Link;
  readonly limits: Limits;
  readonly encoding: Encoding;
  /** Whether the host has the feature `not_begun`. */
  readonly takesNotBegun: boolean;
  readonly masksSecrets: boolean;
  readonly takesMeta: boolean;
}

/** The call whose result is being sent. */
export interface Producer {
  readonly invocationId: string;
  readonly stopped: boolean;
  /** A wait for the open form to close, if there is one: result data may not cross it. */
  formClosed(): Promise<void> | undefined;
  withdrawForms(): void;
}

/** JSON may spend six bytes on a character, so a result must be this far under the limit to be sure to fit. */
const WORST_EXPANSION = 8;

/** Throws an `UnsendableError` for a result that cannot be sent at all. */
export function fitsInOneFrame(result: ToolResult, limits: Limits): boolean {
  const most = Math.min(limits.chunkBytes, limits.maxMessageBytes / WORST_EXPANSION);
  // Only the wire form can be weighed: the value itself may hold a cycle, a `toJSON` or an ArrayBuffer.
  return weigh(toWireValue(result, limits.maxDepth), most) <= most;
}

/** Sends one result in chunks, no faster than the link and the host's consumer take them. */
export class ResultSender {
  readonly #uplink: Uplink;
  readonly #producer: Producer;
  #isStopped = false;
  #credit = 0;
  #chunkCount = 0;
  #byteLength = 0;
  #wake: (() => void) | undefined;
  #closeSource: (() => void) | undefined;

  constructor(uplink: Uplink, producer: Producer) {
    this.#uplink = uplink;
    this.#producer = producer;
  }

  /** Whether it has begun a stream, whose chunks are gone once they are sent. */
  get isStream(): boolean {
    return this.#closeSource !== undefined;
  }

  get #stopped(): boolean {
    return this.#isStopped || this.#producer.stopped;
  }

  async sendResult(result: ToolResult): Promise<void> {
    const { link, limits, encoding } = this.#uplink;
    const { start, parts } = splitResult(this.#producer.invocationId, result, encoding, limits.maxDepth);
    this.#credit = Infinity;
    await link.send(start);
    for (const part of parts) await this.#sendBytes(part);
    await this.#sendEnd();
  }

  /** Resolves false if it was stopped before its end. */
  async sendStream(stream: AsyncIterable<unknown>): Promise<boolean> {
    const { invocationId } = this.#producer;
    const source = openSource(stream);
    let closing: Promise<unknown> | undefined;
    const close = () => {
      // The call's outcome is decided, so a failure while tidying up has nobody to go to.
      closing ??= source.close().catch(() => {});
    };
    this.#closeSource = close;
    try {
      for (let wait = this.#producer.formClosed(); wait; wait = this.#producer.formClosed()) await wait;
      if (this.#stopped) return false;
      await this.#uplink.link.send({
        kind: 'client.capability.result_start',
        invocationId,
        format: 'stream',
      });
      while (!this.#stopped) {
        const { done, value } = await source.next();
        if (done) break;
        const bytes = typeof value === 'string' ? new TextEncoder().encode(value) : bytesOf(value);
        if (!bytes) throw new TypeError(`a stream must yield bytes or strings, not ${typeof value}`);
        await this.#sendBytes(bytes);
      }
      this.#producer.withdrawForms();
      await this.#sendEnd();
      return !this.#stopped;
    } finally {
      close();
      if (this.#stopped) await closing;
    }
  }

  addCredit(chunks: number): void {
    this.#credit += chunks;
    this.#wake?.();
  }

  /** Sends no more, and closes a stream's source. */
  stop(): void {
    this.#isStopped = true;
    this.#wake?.();
    this.#closeSource?.();
  }

  #creditArrives(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  async #sendBytes(bytes: Uint8Array): Promise<void> {
    const { link, limits } = this.#uplink;
    const producer = this.#producer;
    const { invocationId } = producer;
    for (const data of slices(bytes, chunkSize(limits))) {
      while (this.#credit === 0 && !this.#stopped) await this.#creditArrives();
      if (!this.#stopped) await link.roomForBulk();
      for (let wait = producer.formClosed(); wait; wait = producer.formClosed()) await wait;
      if (this.#stopped) return;
      this.#credit--;
      this.#byteLength += data.length;
      await link.send({
        kind: 'client.capability.result_chunk',
        invocationId,
        index: this.#chunkCount++,
        data,
      });
    }
  }

  async #sendEnd(): Promise<void> {
    const { invocationId } = this.#producer;
    if (this.#stopped) return;
    const totals = { chunkCount: this.#chunkCount, byteLength: this.#byteLength };
    await this.#uplink.link.send({ kind: 'client.capability.result_end', invocationId, ...totals });
  }
}
