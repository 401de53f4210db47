import type { Channel, ChannelListener, Encoding } from '#protocol';

export type Side = 'host' | 'provider';

/** How a simulated link behaves. */
export interface SimulatedLinkOptions {
  /** Default: CBOR. */
  readonly encoding?: Encoding;
  /** Whether it stands for a network, with heartbeats and resume. Default: true. */
  readonly networked?: boolean;
  /** Whether messages wait for `deliver`. Otherwise each arrives on the next turn of the event loop. Default: false. */
  readonly hold?: boolean;
  /** Sees each message as it is written, even one that will be lost. */
  onWrite?(from: Side, message: Uint8Array): void;
  /** Sees each message just before it arrives. */
  onDeliver?(to: Side, message: Uint8Array): void;
}

/** A write in transit. One with no message is the writer's close. */
interface Write {
  readonly message?: Uint8Array;
  readonly written?: (() => void) | undefined;
}

interface End {
  readonly incoming: Write[];
  listener: ChannelListener | undefined;
  closed: boolean;
}

const other = (side: Side): Side => (side === 'host' ? 'provider' : 'host');

/** One socket between a host and a provider, whose every write a test can hold, deliver, fail or lose. */
export class SimulatedLink {
  /** For `host.accept`. To resume a link, accept each of its sockets with the same `credential`. */
  readonly hostEnd: Channel;
  /** For `connectProvider`'s `channel`, or to return from its `dial`. */
  readonly providerEnd: Channel;
  readonly #options: SimulatedLinkOptions;
  readonly #ends: Record<Side, End> = {
    host: { incoming: [], listener: undefined, closed: false },
    provider: { incoming: [], listener: undefined, closed: false },
  };
  #holding: boolean;
  #severed = false;

  constructor(options: SimulatedLinkOptions = {}) {
    this.#options = options;
    this.#holding = options.hold ?? false;
    this.hostEnd = this.#channelOf('host');
    this.providerEnd = this.#channelOf('provider');
  }

  /** Whether anything can still get through. */
  get isAlive(): boolean {
    return !this.#severed && !(this.#ends.host.closed && this.#ends.provider.closed);
  }

  /** How many writes are waiting to reach this side. */
  held(to: Side): number {
    return this.#ends[to].incoming.length;
  }

  /** From now on, writes wait for `deliver` or `flow`. */
  hold(): void {
    this.#holding = true;
  }

  /** Stops holding, and lets through what was held. */
  flow(): void {
    this.#holding = false;
    this.#flowSoon('host');
    this.#flowSoon('provider');
  }

  /** Completes the oldest write toward this side. False if there is none. */
  deliver(to: Side): boolean {
    const end = this.#ends[to];
    const write = end.listener && end.incoming.shift();
    if (!write) return false;
    if (!write.message) {
      this.#close(to);
    } else {
      this.#options.onDeliver?.(to, write.message);
      end.listener?.message(write.message);
      write.written?.();
    }
    return true;
  }

  /** Fails this side's writes: they are lost and it sees its socket close, while the other side hears nothing. */
  fail(writer: Side): void {
    this.cut(writer);
  }

  /** Loses everything in transit and all that follows. A side that does not notice is left with a half-open socket. */
  cut(noticedBy: Side | 'both' | 'neither' = 'both'): void {
    this.#severed = true;
    for (const side of ['host', 'provider'] as const) {
      this.#ends[side].incoming.length = 0;
      if (noticedBy === side || noticedBy === 'both') this.#close(side);
    }
  }

  #close(side: Side): void {
    const end = this.#ends[side];
    if (end.closed) return;
    end.closed = true;
    end.incoming.length = 0;
    queueMicrotask(() => end.listener?.closed());
  }

  #write(from: Side, write: Write): void {
    const to = other(from);
    if (this.#ends[from].closed) return;
    if (write.message) this.#options.onWrite?.(from, write.message);
    if (this.#severed || this.#ends[to].closed) return;
    this.#ends[to].incoming.push(write);
    this.#flowSoon(to);
  }

  #flowSoon(to: Side): void {
    if (this.#holding) return;
    setImmediate(() => {
      for (let left = this.held(to); left > 0 && !this.#holding; left--) this.deliver(to);
    });
  }

  #channelOf(side: Side): Channel {
    const { encoding = 'cbor', networked = true } = this.#options;
    const close = () => {
      this.#write(side, {});
      this.#close(side);
    };
    return {
      encoding,
      networked,
      listen: (listener) => {
        const end = this.#ends[side];
        if (end.closed) queueMicrotask(() => listener.closed());
        else end.listener = listener;
        this.#flowSoon(side);
      },
      send: (message, written) => this.#write(side, { message, written }),
      close,
      destroy: close,
    };
  }
}
