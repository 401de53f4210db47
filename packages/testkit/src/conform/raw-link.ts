import {
  type Channel,
  ConnectionError,
  codecs,
  controlFrameSchema,
  decodeMessage,
  describeIssues,
  type Encoding,
  goodbyeOf,
  MalformedBytes,
  messageOf,
  type RawFrame,
  resolveLimits,
} from '#protocol';
import { encodeBatch } from './batch.js';
import { hiddenFlawOf, isWhole } from './json-text.js';
import { Breach } from './rules.js';
import { type Spelling, spell } from './spelling.js';
import { torn } from './stray-lines.js';

/** Small, so that a provider which assumes the defaults is found out. */
export const tightLimits = resolveLimits({ maxMessageBytes: 8192, chunkBytes: 1024, streamWindowChunks: 1 });

interface RawLinkHooks {
  onFrame(frame: RawFrame): void;
  onBreach(breach: Breach): void;
  onChange(): void;
  trace(direction: 'host' | 'provider', frame: RawFrame): void;
}

const isControl = ({ kind }: RawFrame) => kind.startsWith('link.');
const textOf = (bytes: Uint8Array) => Buffer.from(bytes).toString();

/** Whether a message that is known to decode has a frame that is written as a list. */
function hasCompactFrame(bytes: Uint8Array): boolean {
  const message = codecs.cbor.decode(bytes, tightLimits.maxDepth + 1);
  return Array.isArray(message) && message.some((item) => typeof item === 'number' || Array.isArray(item));
}

/** The host's end of a link, with none of the real one's judgement: it sends what it is told to, as it is told. */
export class RawLink {
  /** The first message on the current channel. */
  greeting: { readonly frames: readonly RawFrame[]; readonly bytes: number } | undefined;
  /** Why the current channel is of no more use. */
  down: string | undefined;
  resumable = false;
  /** While set, the provider's numbered frames are lost, as on a socket that is about to drop. */
  deaf = false;
  lost = 0;
  received = 0;
  acknowledged = 0;
  pongs = 0;
  /** Whether JSON comes as lines, which can be torn. */
  overStdio = false;
  /** While set, a frame that is sent alone is written this way. */
  spelling: Spelling | undefined;
  /** The host has sent more than its own limit, so the provider may end the link over it. */
  overstepped = false;
  /** Every numbered frame, for replay. */
  readonly sent: RawFrame[] = [];
  readonly #hooks: RawLinkHooks;
  #channel: Channel | undefined;
  #compact = false;
  #renewed = false;

  constructor(hooks: RawLinkHooks) {
    this.#hooks = hooks;
  }

  attach(channel: Channel): void {
    this.#channel = channel;
    this.greeting = this.down = undefined;
    this.deaf = false;
    channel.listen({
      message: (bytes) => {
        if (this.#channel !== channel || this.down) return;
        this.#receive(channel, bytes);
        this.#hooks.onChange();
      },
      closed: (fault) => {
        if (this.#channel !== channel) return;
        this.down ??= fault?.message ?? 'the connection closed';
        if (fault?.code === 'limit_exceeded' && !this.overstepped)
          this.#hooks.onBreach(new Breach(fault.message, 'LIM-1'));
        this.#hooks.onChange();
      },
    });
  }

  /** Sends these frames as one message. */
  send(...frames: RawFrame[]): void {
    this.sent.push(...frames.filter((frame) => !isControl(frame)));
    for (const { kind, features } of frames)
      if (kind === 'link.welcome') this.#compact = Array.isArray(features) && features.includes('compact');
    this.#write(frames);
  }

  /** The bytes that this frame takes as a message. */
  sizeOf(frame: RawFrame): number {
    return encodeBatch(this.#channel?.encoding ?? 'json', [frame], tightLimits.maxDepth).length;
  }

  /** Counts from 0 again, as a new link does. */
  renew(): void {
    this.sent.length = this.received = this.acknowledged = 0;
    this.#renewed = true;
  }

  replayFrom(count: number): void {
    for (const frame of this.sent.slice(count)) this.#write([frame]);
  }

  /** Drops the channel with no goodbye. */
  cut(): void {
    const channel = this.#channel;
    this.#channel = undefined;
    channel?.destroy();
  }

  close(code: string, message: string): void {
    if (this.greeting) this.send({ kind: 'link.close', code, message });
    this.#channel?.close(new ConnectionError(code, message));
    this.#channel = undefined;
  }

  #write(frames: readonly RawFrame[]): void {
    if (!this.#channel || this.down) return;
    for (const frame of frames) this.#hooks.trace('host', frame);
    const [only] = frames;
    const { encoding } = this.#channel;
    this.#channel.send(
      this.spelling && only && frames.length === 1
        ? spell(encoding, only, this.spelling, tightLimits.maxDepth)
        : encodeBatch(encoding, frames, tightLimits.maxDepth),
    );
  }

  #receive(channel: Channel, bytes: Uint8Array): void {
    const { onBreach, onFrame, trace } = this.#hooks;
    let frames: readonly RawFrame[];
    try {
      frames = decodeMessage(channel.encoding, bytes, tightLimits.maxDepth);
    } catch (error) {
      this.down = messageOf(error);
      onBreach(this.#undecodable(channel.encoding, bytes, error));
      return;
    }
    for (const frame of frames) trace('provider', frame);
    if (!this.greeting) {
      this.greeting = { frames, bytes: bytes.length };
      return;
    }
    const { maxMessageBytes } = tightLimits;
    if (bytes.length > maxMessageBytes) {
      onBreach(
        new Breach(`a message has ${bytes.length} bytes, and the limit is ${maxMessageBytes}`, 'LIM-1'),
      );
    }
    const flaw = channel.encoding === 'json' && hiddenFlawOf(textOf(bytes));
    if (flaw) onBreach(new Breach(flaw, 'MSG-2'));
    if (channel.encoding === 'cbor' && !this.#compact && hasCompactFrame(bytes))
      onBreach(new Breach('a compact frame came, and the welcome does not list "compact"', 'VER-3'));
    const before = this.received;
    for (const frame of frames) {
      if (isControl(frame)) this.#control(frame);
      else if (this.deaf) this.lost++;
      else {
        this.received++;
        onFrame(frame);
      }
    }
    if (this.resumable && this.received > before) this.send({ kind: 'link.ack', received: this.received });
  }

  #undecodable(encoding: Encoding, bytes: Uint8Array, error: unknown): Breach {
    if (this.overStdio && encoding === 'json' && !isWhole(textOf(bytes))) return torn(textOf(bytes));
    const tooDeep = error instanceof ConnectionError && error.code === 'limit_exceeded';
    return new Breach(
      messageOf(error),
      tooDeep ? 'LIM-1' : error instanceof MalformedBytes ? 'MSG-3' : 'MSG-2',
    );
  }

  #control(frame: RawFrame): void {
    if (frame.kind === 'link.ping') this.send({ kind: 'link.pong' });
    else if (frame.kind === 'link.pong') this.pongs++;
    else if (frame.kind === 'link.close') this.down = `it closed the link: ${goodbyeOf(frame).message}`;
    else if (frame.kind === 'link.ack' && this.resumable) this.#acknowledge(frame);
    else if (frame.kind === 'link.ack')
      this.#hooks.onBreach(new Breach('link.ack came, and the welcome does not list "resume"', 'VER-3'));
  }

  #acknowledge(frame: RawFrame): void {
    const { data, error } = controlFrameSchema.safeParse(frame);
    if (data?.kind !== 'link.ack') {
      this.#hooks.onBreach(new Breach(`link.ack: ${describeIssues(error?.issues ?? [])}`, 'MSG-4'));
    } else if (data.received < this.acknowledged || data.received > this.sent.length) {
      const problem = `it acknowledged ${data.received} frames of ${this.sent.length}, after ${this.acknowledged}`;
      this.#hooks.onBreach(new Breach(problem, this.#renewed ? 'RES-4' : 'RES-1'));
    } else {
      this.acknowledged = data.received;
    }
  }
}
