import {
  type Channel,
  ConnectionError,
  decodeMessage,
  defaultLimits,
  encodeFrame,
  goodbyeOf,
  PROTOCOL_VERSION,
  type RawFrame,
  type ToolDescriptor,
} from '#protocol';
import { channelPair } from '#transport';

/** Who a scripted provider says it is. */
export interface ScriptedProviderOptions {
  readonly name: string;
  readonly token?: string;
  /** What tells it from other instances of its name. The feature `reattach` needs one. */
  readonly instance?: string;
  /** What its hello lists, such as `not_begun`. Default: none. */
  readonly features?: readonly string[];
  /** `inputSchema` may be left out. */
  readonly tools: readonly (Partial<ToolDescriptor> & { readonly name: string })[];
}

const PREFIX = 'client.capability.';

/** A provider with no SDK behind it. It greets and registers, then sends exactly what a test tells it to. */
export class ScriptedProvider {
  /** Every frame the host has sent, in order. */
  readonly received: RawFrame[] = [];
  readonly #channel: Channel;
  readonly #taken = new Set<RawFrame>();
  readonly #wake: (() => void)[] = [];
  #ended: ConnectionError | undefined;
  #registrations = 0;

  /** Joins a host in this process. Resolves once its tools are callable. */
  static async connect(
    host: { accept(channel: Channel): Promise<unknown> },
    options: ScriptedProviderOptions,
  ) {
    const [ours, theirs] = channelPair();
    const provider = new ScriptedProvider(ours, options);
    await host.accept(theirs);
    return provider;
  }

  constructor(channel: Channel, { name, token, instance, features, tools }: ScriptedProviderOptions) {
    this.#channel = channel;
    channel.listen({
      message: (bytes) => {
        for (const frame of decodeMessage(channel.encoding, bytes, defaultLimits.maxDepth))
          this.#receive(frame);
      },
      closed: (fault) => this.#end(fault ?? new ConnectionError('connection_lost', 'the connection closed')),
    });
    this.send({ kind: 'link.hello', version: PROTOCOL_VERSION, name, token, instance, features });
    this.register(tools);
  }

  /** Why the connection ended, once it has. */
  get ended(): ConnectionError | undefined {
    return this.#ended;
  }

  register(tools: ScriptedProviderOptions['tools']): void {
    const offer = {
      offerId: 'scripted',
      tools: tools.map((tool) => ({ inputSchema: { type: 'object' }, ...tool })),
    };
    this.send({ kind: 'register', registrationId: String(++this.#registrations), offers: [offer] });
  }

  /** Sends a frame, valid or not. A `kind` with no dot in it gets the `client.capability.` prefix. */
  send(frame: RawFrame): void {
    this.sendBytes(
      encodeFrame(this.#channel.encoding, { ...frame, kind: fullKind(frame.kind) }, defaultLimits.maxDepth),
    );
  }

  sendBytes(message: Uint8Array): void {
    this.#channel.send(message);
  }

  /** The earliest frame of this kind that `next` has not given before. Rejects if the connection ends first. */
  async next(kind: string): Promise<RawFrame> {
    for (;;) {
      const frame = this.received.find((one) => one.kind === fullKind(kind) && !this.#taken.has(one));
      if (frame) {
        this.#taken.add(frame);
        return frame;
      }
      if (this.#ended) throw this.#ended;
      await new Promise<void>((resolve) => this.#wake.push(resolve));
    }
  }

  /** Drops the connection without a goodbye. */
  close(): void {
    this.#channel.close();
  }

  #receive(frame: RawFrame): void {
    this.received.push(frame);
    if (frame.kind === 'link.ping') this.send({ kind: 'link.pong' });
    if (frame.kind === 'link.close') this.#end(goodbyeOf(frame));
    else this.#notify();
  }

  #end(reason: ConnectionError): void {
    this.#ended ??= reason;
    this.#notify();
  }

  #notify(): void {
    for (const wake of this.#wake.splice(0)) wake();
  }
}

function fullKind(kind: string): string {
  return kind.includes('.') ? kind : PREFIX + kind;
}
