import { type Channel, isRecord, type RawFrame } from '#protocol';
import type { Side } from '../simulated-link.js';

/** From the specification, not from the link's own constant. */
const SILENT_BEATS = 3;

interface End {
  /** Beats of this side's clock since it last heard anything here. Other sockets' count too, so it is never too low. */
  silentBeats: number;
  pong: 'none' | 'owed' | 'in_transit';
  hungUp: boolean;
}

const newEnd = (): End => ({ silentBeats: 0, pong: 'none', hungUp: false });

/** Holds one socket to the rules of keeping alive: pings are answered, and nobody hangs up on a live peer. */
export class SocketWatch {
  /** What the provider's hello asked to resume, once it has arrived. */
  resume: { readonly received: number; readonly attempt: number } | undefined;
  readonly #ends: Record<Side, End> = { host: newEnd(), provider: newEnd() };
  /** The side whose heartbeat has fired in this step. */
  #beating: Side | undefined;
  #justResumed = false;
  #problem: string | undefined;

  /** The same channel, but seen when its owner hangs up with no goodbye. */
  watched(side: Side, channel: Channel): Channel {
    const end = this.#ends[side];
    return {
      ...channel,
      close: () => {
        end.hungUp = true;
        channel.close();
      },
      destroy: () => {
        if (!end.hungUp) this.#dropped(side);
        end.hungUp = true;
        channel.destroy();
      },
    };
  }

  written(from: Side, frame: RawFrame): void {
    if (frame.kind === 'link.pong') this.#ends[from].pong = 'in_transit';
    if (frame.kind === 'link.welcome' && frame.resumed) this.#justResumed = true;
  }

  arrived(to: Side, frame: RawFrame): void {
    const end = this.#ends[to];
    end.silentBeats = 0;
    if (frame.kind === 'link.ping' && end.pong === 'none') end.pong = 'owed';
    if (frame.kind === 'link.pong') this.#ends[to === 'host' ? 'provider' : 'host'].pong = 'none';
    if (frame.kind === 'link.hello' && isRecord(frame.resume))
      this.resume = { received: Number(frame.resume.received), attempt: Number(frame.resume.attempt) };
  }

  /** A heartbeat timer of this side is about to fire. */
  beat(side: Side): void {
    this.#ends[side].silentBeats++;
    this.#beating = side;
  }

  /** What went wrong in the step that has just run its course, if anything. */
  check(): string | undefined {
    const { host, provider } = this.#ends;
    this.#beating = undefined;
    this.#justResumed = false;
    const isIgnoring =
      (host.pong === 'owed' && !host.hungUp) || (provider.pong === 'owed' && !provider.hungUp);
    return isIgnoring ? 'a ping was not answered' : this.#problem;
  }

  #dropped(side: Side): void {
    const { silentBeats } = this.#ends[side];
    if (this.#beating === side && silentBeats < SILENT_BEATS)
      this.#problem = `the ${side} dropped it after ${silentBeats} silent beats`;
    if (side === 'host' && this.#justResumed)
      this.#problem = 'the host dropped it as soon as it had resumed on it';
  }
}
