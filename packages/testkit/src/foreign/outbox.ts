import { encodeFrame, type RawFrame } from '#protocol';
import type { CallRecord } from '../conform/call-record.js';
import { tightLimits } from '../conform/raw-link.js';
import type { Launched } from './launch.js';
import type { Write } from './transcript.js';

interface Letter {
  readonly frame: RawFrame;
  /** The call whose record is to hear of it. A frame that the provider must ignore has none. */
  readonly call?: CallRecord;
  /** Whether that call cannot go on until it has been sent. */
  readonly isAwaited?: boolean;
}

const MOST_FRAMES = 16;
const NOVELTY = { fromTheFuture: { kind: 'link.close', list: [1, null] } };

/** Gathers the host's frames into lists and writes, as the steps ask. */
export class Outbox {
  readonly #launched: Launched;
  readonly #onSent: (frames: readonly RawFrame[], how: Write) => void;
  #list: Letter[] = [];
  #awaiting = new Set<CallRecord | undefined>();

  constructor(launched: Launched, onSent: (frames: readonly RawFrame[], how: Write) => void) {
    this.#launched = launched;
    this.#onSent = onSent;
  }

  sizeOf(frame: RawFrame): number {
    return encodeFrame(this.#launched.wire.channel.encoding, this.#dress(frame), tightLimits.maxDepth).length;
  }

  async post(letter: Letter, how?: Write): Promise<void> {
    const bytes = [...this.#list, letter].reduce((sum, { frame }) => sum + this.sizeOf(frame) + 1, 1);
    if (bytes > tightLimits.maxMessageBytes || this.#list.length >= MOST_FRAMES) await this.flush();
    this.#list.push(letter);
    if (letter.isAwaited) this.#awaiting.add(letter.call);
    if (how !== 'list') await this.flush(how);
  }

  /** Sends what is held back, if this call is waiting for any of it. */
  async flushFor(call: CallRecord): Promise<void> {
    if (this.#awaiting.has(call)) await this.flush();
  }

  flush(how?: Write): Promise<void> {
    const { host, wire } = this.#launched;
    const letters = this.#list.splice(0);
    if (how !== 'glued') this.#awaiting.clear();
    return wire.write(how, () => {
      if (letters.length === 0) return;
      const frames = letters.map(({ frame }) => this.#dress(frame));
      for (const { call, frame } of letters) call?.hostSaid(frame);
      this.#onSent(frames, how);
      host.link.send(...frames);
    });
  }

  #dress(frame: RawFrame): RawFrame {
    return this.#launched.wire.quirks.includes('unknown_fields') ? { ...frame, ...NOVELTY } : frame;
  }
}
