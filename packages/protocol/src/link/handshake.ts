import { type Clock, schedulePeerTimeout } from '../clock.js';
import { decodeMessage, encodeFrame } from '../codec/messages.js';
import { ConnectionError, clip, messageOf } from '../errors.js';
import type { RawFrame } from '../frames.js';
import { defaultLimits, describeLimit, type Limits, MAX_HANDSHAKE_BYTES } from '../limits.js';
import type { Channel, ChannelListener } from './channel.js';
import type { Hello, Welcome } from './link-frames.js';

export function sayGoodbye(channel: Channel, reason: ConnectionError): void {
  const { code, message } = reason;
  const frame = { kind: 'link.close', code, message: message.slice(0, 250) };
  channel.send(encodeFrame(channel.encoding, frame, defaultLimits.maxDepth));
  channel.close(reason);
}

/**
 * A channel that no link owns yet. It yields the peer's first frame, and holds whatever follows until a
 * link takes over, so a peer need not wait for the answer before it goes on.
 */
export class Handshake {
  readonly channel: Channel;
  /** The peer's first frame. Rejects with a `ConnectionError` if the handshake ends without one. */
  readonly greeting: Promise<RawFrame>;
  /** Resolves when a link has taken over or the handshake has failed. */
  readonly ended: Promise<void>;
  readonly #limits: Limits;
  readonly #cancelTimer: () => void;
  #greet: ((frame: RawFrame) => void) | undefined;
  #reject = (_error: ConnectionError) => {};
  #end = () => {};
  #held: Uint8Array[] = [];
  #heldBytes = 0;
  #spoken = false;
  #closed: { fault: ConnectionError | undefined } | undefined;
  #owner: ChannelListener | undefined;
  #failure: ConnectionError | undefined;

  constructor(
    channel: Channel,
    clock: Clock,
    limits: Limits,
    timeout: 'handshakeMs' | 'startupMs' = 'handshakeMs',
  ) {
    this.channel = channel;
    this.#limits = limits;
    this.greeting = new Promise((resolve, reject) => {
      this.#greet = resolve;
      this.#reject = reject;
    });
    this.ended = new Promise((resolve) => {
      this.#end = resolve;
    });
    const late = `the handshake took longer than ${describeLimit(limits, timeout)}`;
    const expire = () => this.refuse(new ConnectionError('handshake_timeout', late));
    this.#cancelTimer = schedulePeerTimeout(clock, expire, limits[timeout], 'handshake');
    channel.listen({
      message: (bytes) => (this.#owner ? this.#owner.message(bytes) : this.#receive(bytes)),
      closed: (fault) => {
        if (this.#owner) this.#owner.closed(fault);
        else if (!this.#greet) this.#closed = { fault };
        else
          this.#fail(
            fault ?? new ConnectionError('connection_lost', 'the connection closed during the handshake'),
          );
      },
    });
  }

  /** Why the handshake is over, if it failed. Check it after every wait. */
  get failure(): ConnectionError | undefined {
    return this.#failure;
  }

  send(frame: Hello | Welcome): void {
    this.#spoken = true;
    this.channel.send(encodeFrame(this.channel.encoding, frame, defaultLimits.maxDepth));
  }

  /**
   * Closes the channel, and tells the peer why if we have not greeted it yet. Once we have, it may have
   * moved its link to this channel, and would take a goodbye for the end of that link.
   */
  refuse(error: ConnectionError): void {
    if (!this.#fail(error)) return;
    if (this.#spoken) this.channel.destroy();
    else sayGoodbye(this.channel, error);
  }

  /** Gives the channel to a link, starting with everything that was held. */
  handOver(owner: ChannelListener): void {
    this.#cancelTimer();
    this.#end();
    // A message may arrive while the held ones are being delivered; it joins the end of this same list.
    for (const bytes of this.#held) owner.message(bytes);
    this.#held = [];
    this.#owner = owner;
    if (this.#closed) owner.closed(this.#closed.fault);
  }

  #fail(error: ConnectionError): boolean {
    if (this.#failure || this.#owner) return false;
    this.#failure = error;
    this.#held = [];
    this.#cancelTimer();
    this.#reject(error);
    this.#end();
    return true;
  }

  #receive(bytes: Uint8Array): void {
    if (this.#failure) return;
    try {
      if (this.#greet) this.#greet(this.#readGreeting(bytes));
      else this.#hold(bytes);
      this.#greet = undefined;
    } catch (error) {
      this.refuse(
        error instanceof ConnectionError
          ? error
          : new ConnectionError('protocol_violation', messageOf(error)),
      );
    }
  }

  #readGreeting(bytes: Uint8Array): RawFrame {
    if (bytes.length > MAX_HANDSHAKE_BYTES) {
      throw new ConnectionError('limit_exceeded', `the first message is over ${MAX_HANDSHAKE_BYTES} bytes`);
    }
    const [frame, ...rest] = decodeMessage(this.channel.encoding, bytes, this.#limits.maxDepth);
    if (frame && rest.length === 0) return frame;
    throw new ConnectionError('protocol_violation', 'the first message must hold exactly one frame');
  }

  #hold(bytes: Uint8Array): void {
    // Each message is charged for its bookkeeping too, or a flood of empty ones would be free.
    this.#heldBytes += bytes.length + 256;
    this.#held.push(bytes);
    if (this.#heldBytes <= this.#limits.maxReplayBytes + 2 * this.#limits.maxMessageBytes) return;
    throw new ConnectionError('limit_exceeded', 'too much was sent before the handshake finished');
  }
}

/** What a peer's `link.close` frame says. */
export function goodbyeOf({ code, message }: RawFrame): ConnectionError {
  return new ConnectionError(
    typeof code === 'string' ? clip(code) : 'closed',
    typeof message === 'string' && message ? clip(message) : 'the other end closed the connection',
  );
}
