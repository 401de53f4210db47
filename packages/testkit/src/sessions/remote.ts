import type { Host } from 'capbroker/host';
import { connectProvider, type Provider } from 'capbroker/provider';
import type { Channel, ScheduleTimeout } from '#protocol';
import { settle } from '../settle.js';
import { type Side, SimulatedLink } from '../simulated-link.js';
import type { Model } from './model.js';
import { RETRY_MS } from './network.js';
import { Puppets } from './puppets.js';

/** Enough turns of the event loop for a hello, a welcome and a registration. */
const JOINING_TICKS = 8;

/** The provider of a durable run. It has a process of its own, which outlives every host, and a socket to the latest. */
export class Remote {
  readonly puppets: Puppets;
  provider: Provider | undefined;
  #host: Host | undefined;
  #socket: SimulatedLink | undefined;
  /** The one side that frames still reach, while the socket is stalled. */
  #open: Side | undefined;
  #retry: (() => void) | undefined;

  constructor(private readonly model: Model) {
    this.puppets = new Puppets(model);
  }

  /** From now on it dials this host. With `atOnce`, it has joined by the time that this resolves. */
  async meet(host: Host, atOnce: boolean): Promise<void> {
    this.#host = host;
    this.provider ??= await connectProvider({
      name: 'app',
      instance: 'only',
      tools: this.puppets.tools(),
      dial: () => this.#dial(),
      scheduleTimeout: this.#scheduleTimeout,
      now: this.model.clock.now,
      logger: { error: (message) => this.model.fail('refusals', `the provider logged: ${message}`) },
    });
    if (!atOnce || !this.redial()) return;
    for (let tick = 0; tick < JOINING_TICKS; tick++) await settle();
  }

  /** Ends its pause between two tries. False if it is in none, or would find no host. */
  redial(): boolean {
    const retry = this.model.isApart || !this.#host ? undefined : this.#retry;
    retry?.();
    return retry !== undefined;
  }

  /** Frames toward this side wait, until `flow` or a cut. */
  stall(toward: Side | 'both'): boolean {
    if (!this.#socket?.isAlive) return false;
    this.#socket.hold();
    this.#open = toward === 'both' ? undefined : toward === 'host' ? 'provider' : 'host';
    return true;
  }

  flow(): void {
    this.#open = undefined;
    this.#socket?.flow();
  }

  /** Loses all that is in transit. */
  cut(): boolean {
    const wasAlive = this.#socket?.isAlive === true;
    this.#socket?.cut();
    return wasAlive;
  }

  /** Its host is gone. With `hearsLast`, what that had written still arrives, whether or not its store was as far. */
  loseHost(hearsLast: boolean): void {
    this.#host = undefined;
    while (hearsLast && this.#socket?.deliver('provider'));
    this.cut();
  }

  #dial(): Channel {
    if (this.model.isApart || !this.#host) throw new Error('there is no host');
    const socket: SimulatedLink = new SimulatedLink({
      onWrite: (from) => {
        const open = this.#open;
        this.model.activity++;
        if (open && open !== from) void settle().then(() => socket.deliver(open));
      },
    });
    this.#socket = socket;
    this.#open = undefined;
    void this.#host.accept(socket.hostEnd, { name: 'app', credential: 'app' });
    return socket.providerEnd;
  }

  /** Its pauses between tries are random, so here they are all as long as a client's. */
  readonly #scheduleTimeout: ScheduleTimeout = (callback, ms, about) => {
    const { clock } = this.model;
    if (about.purpose !== 'reconnect') return clock.scheduleTimeout(callback, ms, about);
    const cancel = () => {
      this.#retry = undefined;
      cancelTimer();
    };
    this.#retry = () => {
      cancel();
      callback();
    };
    const cancelTimer = clock.scheduleTimeout(this.#retry, RETRY_MS, about);
    return cancel;
  };
}
