import type { Budget } from '../budget.js';
import { type CancelTimer, type Clock, schedulePeerTimeout } from '../clock.js';
import { codecs, decodeMessage } from '../codec/messages.js';
import { ConnectionError, messageOf } from '../errors.js';
import type { RawFrame } from '../frames.js';
import { describeLimit, RIDE_ALONG_MS } from '../limits.js';
import type { Channel } from './channel.js';
import { type EncodingTerms, FrameEncoder, SMALLEST_RECYCLED } from './frame-encoder.js';
import { goodbyeOf, type Handshake, sayGoodbye } from './handshake.js';
import { Heartbeat } from './heartbeat.js';
import type { ControlFrame } from './link-frames.js';
import { Outbox } from './outbox.js';

interface LinkOptions extends EncodingTerms {
  readonly clock: Clock;
  readonly budget?: Budget;
  /** Whether both ends keep frames for replay. Otherwise the link ends with its first channel. */
  readonly resumable: boolean;
  /** Each frame of the peer, once and in order, whatever happened to the channels. A throw ends the link. */
  onFrame(frame: RawFrame): void;
  /** The channel is lost, and the link waits for another. */
  onDown(): void;
  /** The link is over. Called once, last. */
  onEnd(reason: ConnectionError): void;
}

/** Frames are gathered into one message up to this size. A larger one has nothing to wait for. */
const BATCH_BYTES = 32 * 1024;
/** With this many waiting they go at once, so that the peer works on them while we make more. */
const BATCH_FRAMES = 16;
/** What a list adds to the frames in it: at most this, and a byte for each. */
const LIST_BYTES = 5;
/** An acknowledgement of fewer frames than this is not worth adding to a message. */
const ACK_FRAMES = 64;

/** An ordered, exactly-once stream of frames each way that outlives the channels that carry it. */
export class Link {
  readonly #options: LinkOptions;
  readonly #encoder: FrameEncoder;
  readonly #outbox: Outbox;
  /** The least that can be in transit before a sender has to wait. */
  readonly #windowBytes: number;
  #channel: Channel | undefined;
  #ended: ConnectionError | undefined;
  #heartbeat: Heartbeat | undefined;
  #cancelGrace: CancelTimer | undefined;
  #cancelLazyFlush: CancelTimer | undefined;
  #flushQueued = false;
  #promptFrames = 0;
  #unwatchedBytes = 0;
  #received = 0;
  #unackedFrames = 0;
  #unackedBytes = 0;
  #pongInTransit = false;

  constructor(options: LinkOptions) {
    this.#options = options;
    this.#windowBytes = Math.min(options.limits.bulkWindowBytes, options.limits.maxReplayBytes);
    this.#encoder = new FrameEncoder(options);
    this.#outbox = new Outbox(options.limits, options.budget ?? { bufferedBytes: 0 });
  }

  /** How many of the peer's frames have been delivered. */
  get received(): number {
    return this.#received;
  }

  get up(): boolean {
    return this.#channel !== undefined;
  }

  /** Whether `send` would have to wait. */
  get congested(): boolean {
    return this.#outbox.full;
  }

  get bufferedBytes(): number {
    return this.#outbox.bytes;
  }

  /** Whether the link can go on over this channel with a peer that has `peerReceived` of our frames. */
  canResume(channel: Channel, peerReceived: number): boolean {
    const { resumable, encoding } = this.#options;
    return (
      resumable && !this.#ended && channel.encoding === encoding && this.#outbox.replay.allows(peerReceived)
    );
  }

  /** Carries on over the handshake's channel, in place of any other, and replays what the peer lacks. */
  attach(handshake: Handshake, peerReceived: number): void {
    if (this.#ended) {
      handshake.refuse(this.#ended);
      return;
    }
    const { channel } = handshake;
    const { clock, limits } = this.#options;
    this.#detach()?.destroy();
    this.#channel = channel;
    this.#unackedFrames = this.#unackedBytes = 0;
    this.#pongInTransit = false;
    this.#outbox.replay.rewind(peerReceived);
    this.#outbox.refill();
    if (channel.networked) {
      this.#heartbeat = new Heartbeat(clock, limits.heartbeatMs, channel, {
        quiet: () => channel.send(this.#encodeControl({ kind: 'link.ping' })),
        dead: () => this.#lose(`nothing was heard for three times ${describeLimit(limits, 'heartbeatMs')}`),
      });
    }
    this.#flushSoon();
    handshake.handOver({
      message: (bytes) => {
        if (this.#channel === channel) this.#receive(channel, bytes);
      },
      closed: (fault) => {
        if (this.#channel !== channel) return;
        if (fault) this.close(fault);
        else this.#lose('the connection closed');
      },
    });
  }

  /**
   * Resolves once the frame is in the replay buffer, and waits while that is full. Rejects only with an
   * `UnsendableError`, or with a `ConnectionError` when the link has ended. A `lazy` frame waits briefly
   * for another message to ride on.
   */
  send(frame: RawFrame, urgency: 'prompt' | 'lazy' = 'prompt'): Promise<void> {
    let bytes: Uint8Array;
    try {
      // Encoded before it is given a number, so that a failure leaves no hole.
      bytes = this.#encoder.encode(frame);
    } catch (error) {
      return Promise.reject(error);
    }
    if (this.#ended) return Promise.reject(this.#ended);
    const added = this.#outbox.add(bytes);
    if (urgency === 'lazy') this.#flushLazily();
    else if (++this.#promptFrames < BATCH_FRAMES && bytes.length < BATCH_BYTES) this.#flushSoon();
    else this.#flush();
    return added;
  }

  /** Await this before each chunk, so that small frames never find much bulk ahead of them. */
  roomForBulk(): Promise<void> {
    return this.#ended ? Promise.reject(this.#ended) : this.#outbox.roomForBulk();
  }

  /** Sends what is waiting, tells the peer why, and ends the link. */
  close(reason: ConnectionError): void {
    if (this.#ended) return;
    this.#flush();
    const channel = this.#detach();
    if (channel) sayGoodbye(channel, reason);
    this.#end(reason);
  }

  #encodeControl(frame: ControlFrame): Uint8Array {
    return codecs[this.#options.encoding].encode(frame);
  }

  #flushSoon(): void {
    if (this.#flushQueued) return;
    this.#flushQueued = true;
    afterMicrotasks(this.#flushQueuedFrames);
  }

  readonly #flushQueuedFrames = () => {
    this.#flushQueued = false;
    this.#flush();
  };

  #flushLazily(): void {
    if (this.#cancelLazyFlush || !this.#channel) return;
    const flush = () => {
      this.#cancelLazyFlush = undefined;
      if (this.#outbox.bytes < SMALLEST_RECYCLED) this.#encoder.dropSpares();
      this.#flush(1);
    };
    this.#cancelLazyFlush = this.#options.clock.scheduleTimeout(flush, RIDE_ALONG_MS, { purpose: 'flush' });
  }

  /** Whether the peer may be waiting for an acknowledgement before it sends more. */
  #ackIsUrgent(): boolean {
    return this.#unackedBytes * 4 >= this.#windowBytes;
  }

  #flush(ackFrames = ACK_FRAMES): void {
    const channel = this.#channel;
    const { replay } = this.#outbox;
    const batchBytes = Math.min(BATCH_BYTES, this.#options.limits.maxMessageBytes);
    this.#promptFrames = 0;
    while (channel && this.#channel === channel) {
      const batch: Uint8Array[] = [];
      let size = LIST_BYTES;
      if (this.#unackedFrames >= ackFrames || this.#ackIsUrgent()) {
        this.#unackedFrames = this.#unackedBytes = 0;
        const ack = this.#encodeControl({ kind: 'link.ack', received: this.#received });
        batch.push(ack);
        size += ack.length + 1;
      }
      for (let frame = replay.peek(); frame; frame = replay.peek()) {
        size += frame.length + 1;
        if (size > batchBytes && batch.length > 0) break;
        batch.push(frame);
        replay.advance();
      }
      const [first] = batch;
      if (!first) return;
      this.#write(channel, batch.length === 1 ? first : codecs[channel.encoding].join(batch));
    }
  }

  #write(channel: Channel, message: Uint8Array): void {
    if (this.#options.resumable) {
      channel.send(message);
      return;
    }
    // With no acknowledgements, a frame counts as confirmed once the channel has written it.
    const upTo = this.#outbox.replay.written;
    this.#unwatchedBytes += message.length;
    // Hearing of a write costs a turn of the event loop, so a few small ones are taken on trust.
    if (this.#unwatchedBytes < Math.min(this.#windowBytes / 64, SMALLEST_RECYCLED)) {
      channel.send(message);
      this.#confirm(upTo);
      return;
    }
    channel.send(message, () => {
      if (upTo === this.#outbox.replay.written) this.#unwatchedBytes = 0;
      this.#confirm(upTo);
    });
  }

  #confirm(received: number): void {
    if (this.#ended) return;
    this.#outbox.replay.confirm(received, this.#channel?.copies ? this.#recycle : undefined);
    if (this.#outbox.refill()) this.#flushSoon();
  }

  /** The lazy flush lets the spare buffers go, once the bulk has stopped. */
  readonly #recycle = (frame: Uint8Array) => {
    if (this.#encoder.recycle(frame)) this.#flushLazily();
  };

  #receive(channel: Channel, bytes: Uint8Array): void {
    const { limits, resumable } = this.#options;
    this.#heartbeat?.heard();
    let frames: readonly RawFrame[];
    try {
      if (bytes.length > limits.maxMessageBytes) throw oversized(limits.maxMessageBytes);
      frames = decodeMessage(channel.encoding, bytes, limits.maxDepth, limits.maxValues);
    } catch (error) {
      this.close(
        error instanceof ConnectionError
          ? error
          : new ConnectionError('protocol_violation', messageOf(error)),
      );
      return;
    }
    const before = this.#received;
    // Taken first, since a chunk's buffer may be freed as it is delivered.
    const { length } = bytes;
    for (const frame of frames) {
      if (frame.kind.startsWith('link.')) this.#control(channel, frame);
      else this.#deliver(frame);
      if (this.#channel !== channel) return;
    }
    if (!resumable || this.#received === before) return;
    this.#unackedFrames += this.#received - before;
    this.#unackedBytes += length;
    if (this.#ackIsUrgent()) this.#flushSoon();
    else this.#flushLazily();
  }

  #deliver(frame: RawFrame): void {
    this.#received++;
    try {
      this.#options.onFrame(frame);
    } catch (cause) {
      // The frame is counted and will never be replayed, so going on would hide its loss.
      this.close(
        new ConnectionError('internal_error', `a frame could not be handled: ${messageOf(cause)}`, { cause }),
      );
    }
  }

  #control(channel: Channel, frame: RawFrame): void {
    if (frame.kind === 'link.close') {
      this.#detach()?.close();
      this.#end(goodbyeOf(frame));
    } else if (frame.kind === 'link.ping' && !this.#pongInTransit) {
      // One at a time, or a peer that pings and never reads would fill our memory.
      this.#pongInTransit = true;
      channel.send(this.#encodeControl({ kind: 'link.pong' }), () => {
        this.#pongInTransit = false;
      });
    } else if (frame.kind === 'link.ack' && this.#options.resumable) {
      const { received } = frame;
      if (
        typeof received === 'number' &&
        Number.isInteger(received) &&
        this.#outbox.replay.allows(received)
      ) {
        this.#confirm(received);
      } else {
        this.close(
          new ConnectionError('protocol_violation', 'an acknowledgement does not match the frames sent'),
        );
      }
    }
  }

  /** The channel is gone, through nobody's fault. */
  #lose(why: string): void {
    const { resumable, clock, limits } = this.#options;
    this.#detach()?.destroy();
    if (!resumable || limits.resumeGraceMs === 0) {
      this.#end(new ConnectionError('connection_lost', why));
      return;
    }
    const late = `${why}, and it was not back within ${describeLimit(limits, 'resumeGraceMs')}`;
    const expire = () => this.#end(new ConnectionError('connection_lost', late));
    this.#cancelGrace = schedulePeerTimeout(clock, expire, limits.resumeGraceMs, 'resume_grace');
    this.#options.onDown();
  }

  /** Stops every timer and lets go of the channel, which the caller must close. */
  #detach(): Channel | undefined {
    const channel = this.#channel;
    this.#heartbeat?.stop();
    this.#cancelGrace?.();
    this.#cancelLazyFlush?.();
    this.#channel = this.#heartbeat = this.#cancelGrace = this.#cancelLazyFlush = undefined;
    return channel;
  }

  #end(reason: ConnectionError): void {
    if (this.#ended) return;
    this.#ended = reason;
    this.#detach();
    this.#outbox.discard(reason);
    this.#options.onEnd(reason);
  }
}

/** The fault of a message that is too long, for transports that notice before a link does. */
export function oversized(maxMessageBytes: number): ConnectionError {
  return new ConnectionError(
    'limit_exceeded',
    `a message is over limits.maxMessageBytes (${maxMessageBytes})`,
  );
}

const RESOLVED = Promise.resolve();
const nextTick = typeof process === 'undefined' ? undefined : process.nextTick;

/** Runs after the promise reactions of this turn, so that the frames they send share one message. */
function afterMicrotasks(callback: () => void): void {
  void RESOLVED.then(nextTick ? () => nextTick(callback) : callback);
}
