import type { ProviderInfo } from 'capbroker/host';
import { connectProvider, type Provider, type ProviderOptions } from 'capbroker/provider';
import { type Channel, decodeMessage, messageOf, type RawFrame } from '#protocol';
import { ManualClock } from '../../manual-clock.js';
import { SimulatedLink } from '../../simulated-link.js';
import { describeFrame } from '../trace.js';
import { REFUSED_NAMES, servicesFor, TOOL_NAMES, toolsFor } from './tools.js';
import type { Slot, StepOf } from './transcript.js';
import type { World } from './world.js';

interface Life {
  provider?: Provider;
  isOver: boolean;
  wasRemoved?: boolean;
}

/** As a socket does, it keeps no hold on what it is given, so the link may write over that. */
const copying = (channel: Channel): Channel => ({
  ...channel,
  copies: true,
  send: (message, written) => channel.send(Uint8Array.from(message), written),
});

/** One process of a provider on the real SDK, through all its lives. The app lets it in with `host.accept`. */
export class Process {
  readonly slot: Slot;
  readonly name: string;
  readonly clock = new ManualClock();
  socket: SimulatedLink | undefined;
  isHeld = false;
  /** Whether something has happened that excuses the end of its link. */
  mayBeLost = false;
  /** Of its link, as one who listens in would know it. */
  linkId: unknown;
  /** The registrations that the host has taken and not released. */
  readonly registrations = new Set<unknown>();
  protected readonly world: World;
  protected joined: { close(): Promise<void> } | undefined;
  protected editions = 1;
  #life: Life | undefined;
  /** Promises of the SDK or the host that must settle. */
  #pending = 0;

  constructor(world: World, slot: Slot) {
    this.world = world;
    this.slot = slot;
    this.name = slot.replace(/\d/, '');
  }

  get edition(): string {
    return `edition ${this.editions}`;
  }

  get isRunning(): boolean {
    return this.#life?.isOver === false;
  }

  get isStarting(): boolean {
    return this.isRunning && !this.#life?.provider;
  }

  get listed(): ProviderInfo | undefined {
    return this.world.host.providers().find(({ instance }) => instance === this.slot);
  }

  /** Whether the host and this process must agree, once all has been delivered. */
  get isCalm(): boolean {
    if (this.isHeld) return false;
    return this.isRunning ? this.socket?.isAlive === true : this.listed?.link !== 'down';
  }

  get isIdle(): boolean {
    return this.#pending === 0 && this.clock.pending().length === 0;
  }

  start(how: StepOf<'start'>['how']): boolean {
    const [retry] = this.clock.pending('reconnect');
    if (retry) this.clock.fire(retry);
    if (retry || this.isRunning) return retry !== undefined;
    if (how === 'changed') this.editions++;
    const { host } = this.world;
    const dial = () => {
      const { hostEnd, providerEnd } = this.openSocket(this.name === 'pool');
      const admission = this.name === 'pool' ? { credential: 'pool' } : { name: 'own', sessionId: 's1' };
      this.track(host.accept(copying(hostEnd), admission)).then(
        (joined) => {
          this.joined = joined;
        },
        () => {},
      );
      return copying(providerEnd);
    };
    this.live(this.name === 'pool' ? { name: 'pool', dial } : { name: 'alias', channel: dial() });
    return true;
  }

  stop(clean: boolean): boolean {
    const life = this.#life;
    if (!life || life.isOver) return false;
    life.isOver = this.mayBeLost = true;
    if (!clean) this.socket?.cut();
    const running = [...this.world.calls.values()].flatMap(({ slots, run }) =>
      run && !run.signal.aborted && slots.includes(this.slot) ? [run] : [],
    );
    const checkReturned = () =>
      running.every(({ hasReturned }) => hasReturned) || this.#fault('close() did not wait for its tools');
    if (life.provider) void this.track(life.provider.close()).then(checkReturned);
    while (life.provider && this.socket?.deliver('host'));
    this.socket?.cut();
    this.isHeld = false;
    return true;
  }

  /** Only a process that dials can come back from this. */
  cut(): boolean {
    if (this.name !== 'pool' || !this.socket?.isAlive) return false;
    if (this.isStarting) return this.stop(false);
    this.socket.cut();
    return true;
  }

  /** The app sends it away. */
  remove(): boolean {
    const { joined } = this;
    if (!joined) return false;
    this.joined = undefined;
    this.mayBeLost = true;
    if (this.#life) this.#life.wasRemoved = true;
    void this.track(joined.close());
    return true;
  }

  republish(): boolean {
    const life = this.#life;
    if (!life?.provider || life.isOver) return false;
    this.editions++;
    this.track(life.provider.setTools(this.#tools())).then(
      ({ refused }) => this.#checkRefused(refused),
      (error) =>
        life.isOver || this.mayBeLost || this.world.isClosing || this.#fault(`setTools failed: ${error}`),
    );
    return true;
  }

  /** Delivers one message, or sends what waits for a ride. False if there is nothing. */
  pump(): boolean {
    if (!this.isHeld && (this.socket?.deliver('provider') || this.socket?.deliver('host'))) return true;
    const [flush] = this.clock.pending('flush');
    if (flush) this.clock.fire(flush);
    return flush !== undefined;
  }

  /** When it is calm, the host must list it as it is. */
  check(): void {
    const { world, listed, name, slot } = this;
    const sessionId = name === 'own' ? 's1' : undefined;
    const due = { name, instance: slot, sessionId, link: 'up', tools: TOOL_NAMES };
    world.expect(
      'registrations',
      slot,
      listed && { ...listed, refused: undefined },
      this.isRunning ? due : undefined,
    );
    if (!listed) return;
    this.#checkRefused(listed.refused);
    world.expect('registrations', `the name that ${slot} was told`, this.#life?.provider?.name, name);
    if (this.#pending > 0 && this.#isBetweenCalls)
      this.#fault('a promise of its start or its tools is unsettled');
  }

  /** An earlier life's `close` waits for its tools. */
  get #isBetweenCalls(): boolean {
    return [...this.world.calls.values()].every(({ run, outcome }) => outcome && !run?.isBusy);
  }

  protected track<Value>(promise: Promise<Value>): Promise<Value> {
    this.#pending++;
    return promise.finally(() => this.#pending--);
  }

  protected openSocket(networked: boolean, encoding = this.world.setup.encoding): SimulatedLink {
    this.socket?.cut();
    this.socket = new SimulatedLink({
      encoding,
      networked,
      hold: true,
      onDeliver: (to, message) => {
        for (const frame of decodeMessage(encoding, message, this.world.limits.maxDepth))
          this.#hear(to, frame);
      },
    });
    return this.socket;
  }

  protected live(way: Pick<ProviderOptions, 'name' | 'dial' | 'channel'>): void {
    const { world, name } = this;
    const life: Life = { isOver: false };
    const end = (reason: unknown) => {
      const isExcused = life.isOver || life.wasRemoved || this.mayBeLost || world.isClosing;
      if (!isExcused) this.#fault(`it stopped for no reason: ${messageOf(reason)}`);
      life.isOver = true;
    };
    this.#life = life;
    const connecting = connectProvider({
      ...way,
      instance: this.slot,
      tools: this.#tools(),
      services: servicesFor(world, name),
      ...(name === 'pool' && { version: '2', affinity: world.setup.affinity, hostPathAccess: 'cwd' }),
      scheduleTimeout: this.clock.scheduleTimeout,
      now: world.clock.now,
    });
    this.track(connecting).then((provider) => {
      life.provider = provider;
      this.#checkRefused(provider.refused);
      if (life.isOver) void provider.close();
      void provider.closed.then(end);
    }, end);
  }

  #tools() {
    return toolsFor(this.world, this.edition, this.name === 'pool');
  }

  #fault(message: string): void {
    this.world.flag('registrations', `${this.slot}: ${message}`);
  }

  #checkRefused(refused: ProviderInfo['refused']): void {
    const names = refused.map(({ name, reason }) => reason && name);
    this.world.expect('registrations', `the refused tools of ${this.slot}`, names, REFUSED_NAMES);
  }

  #hear(to: 'host' | 'provider', frame: RawFrame): void {
    const { world, slot } = this;
    const call = [...world.calls.values()].find(
      (one) => one.invocationId && one.invocationId === frame.invocationId,
    );
    world.note(
      to === 'host' ? slot : 'host',
      to === 'host' ? 'host' : slot,
      describeFrame(frame, call?.step.call),
    );
    switch (frame.kind) {
      case 'link.welcome':
        this.linkId = frame.linkId;
        if (!frame.resumed) this.registrations.clear();
        break;
      case 'client.capability.registered':
        this.registrations.add(frame.registrationId);
        break;
      case 'client.capability.registration_release':
        if (!this.registrations.delete(frame.registrationId))
          this.#fault('a registration was released twice');
        break;
      case 'client.capability.call':
      case 'client.capability.service_call':
        call?.onArrival?.(slot);
    }
  }
}
