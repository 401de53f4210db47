import { connectProvider, type Provider } from 'capbroker/provider';
import type { Channel, RawFrame } from '#protocol';
import { ManualClock } from '../manual-clock.js';
import { ScriptedProvider } from '../scripted-provider.js';
import { SimulatedLink } from '../simulated-link.js';
import { puppetTools } from './puppet.js';
import { rogueFeatures } from './setting.js';
import { SocketWatch } from './socket-watch.js';
import type { ProviderName } from './transcript.js';
import { watchedTools } from './user-tools.js';
import { Wiretap } from './wiretap.js';
import type { World } from './world.js';

/** One simulated provider, through all its restarts and sockets. */
export abstract class Peer {
  readonly name: ProviderName;
  readonly clock = new ManualClock();
  readonly tap: Wiretap;
  /** As the host has reported it. */
  link: 'up' | 'down' | 'gone' = 'gone';
  /** Whether something has happened that excuses the host for giving its link up. */
  mayBeLost = false;
  /** One for each socket it has ever had, since an end that has not noticed a cut still acts on it. */
  readonly watches: SocketWatch[] = [];
  /** The calls that have reached it since it last started, and whose `release` has not. */
  unreleased = new Set<number>();
  protected readonly world: World;
  #sockets: SimulatedLink[] = [];

  constructor(world: World, name: ProviderName) {
    this.world = world;
    this.name = name;
    this.tap = new Wiretap(world, name);
  }

  /** Those that can still carry something, newest first. */
  get sockets(): readonly SimulatedLink[] {
    if (this.#sockets.some((socket) => !socket.isAlive))
      this.#sockets = this.#sockets.filter((socket) => socket.isAlive);
    return this.#sockets;
  }

  /** Whether its link is up on a socket that has not been cut, noticed or not. */
  get isConnected(): boolean {
    return this.link === 'up' && this.sockets.length > 0;
  }

  /** Whether it is running, or still starting. */
  abstract get isRunning(): boolean;
  abstract start(): void;
  abstract republish(): boolean;
  abstract stop(): void;

  /** Gives the provider's end. The socket becomes the first of `sockets`. */
  protected openSocket(watch: SocketWatch): Channel {
    const { host, setup } = this.world;
    const socket = new SimulatedLink({
      encoding: setup.encoding,
      networked: true,
      hold: true,
      ...this.tap.socket(watch, this.unreleased),
    });
    this.#sockets.unshift(socket);
    void host.accept(watch.watched('host', socket.hostEnd), { name: this.name, credential: this.name });
    return watch.watched('provider', socket.providerEnd);
  }
}

/** The real SDK. */
export class HonestPeer extends Peer {
  /** Why it last failed to start. */
  failure: unknown;
  #life: { provider?: Provider; stopped: boolean } | undefined;
  #dialled: SimulatedLink | undefined;
  #editions = 0;

  get isRunning(): boolean {
    return this.#life?.stopped === false;
  }

  get provider(): Provider | undefined {
    return this.#life?.provider;
  }

  start(): void {
    const life: { provider?: Provider; stopped: boolean } = { stopped: false };
    const stopped = (reason: unknown) => {
      life.stopped = true;
      this.failure = reason;
    };
    this.#life = life;
    this.unreleased = new Set();
    connectProvider({
      name: this.name,
      instance: this.name,
      tools: this.#tools(),
      dial: () => {
        const watch = new SocketWatch();
        this.watches.push(watch);
        const channel = this.openSocket(watch);
        [this.#dialled] = this.sockets;
        return channel;
      },
      scheduleTimeout: this.clock.scheduleTimeout,
      now: this.world.clock.now,
    }).then((provider) => {
      life.provider = provider;
      if (life.stopped) void provider.close();
      void provider.closed.then(stopped);
    }, stopped);
  }

  republish(): boolean {
    // It rejects if the provider stops first.
    this.provider?.setTools(this.#tools()).catch(() => {});
    return this.provider !== undefined;
  }

  stop(): void {
    if (!this.#life) return;
    this.#life.stopped = true;
    // One that is still starting cannot be told to stop, so it is left with no socket to start on.
    if (this.provider) void this.provider.close();
    else this.#dialled?.cut('provider');
  }

  #tools() {
    const { world } = this;
    const edition = `edition ${++this.#editions}`;
    return world.own && this.name === 'a' ? watchedTools(world, world.own) : puppetTools(world, edition);
  }
}

const ROGUE_TOOLS = [{ name: 'look', readOnly: true }, { name: 'act' }];

/** A provider that sends whatever a step tells it to, about any call, its own or not. */
export class RoguePeer extends Peer {
  override mayBeLost = true;
  #script: ScriptedProvider | undefined;

  get isRunning(): boolean {
    return this.#script !== undefined && !this.#script.ended;
  }

  start(): void {
    this.#script = new ScriptedProvider(this.openSocket(new SocketWatch()), {
      name: this.name,
      // That of the honest provider, whose calls it must still not get.
      instance: 'a',
      features: rogueFeatures(this.world.setup),
      tools: ROGUE_TOOLS,
    });
  }

  republish(): boolean {
    this.#script?.register(ROGUE_TOOLS);
    return this.isRunning;
  }

  stop(): void {
    this.#script?.close();
    this.#script = undefined;
  }

  send(message: RawFrame | Uint8Array): boolean {
    if (message instanceof Uint8Array) this.#script?.sendBytes(message);
    else this.#script?.send(message);
    return this.isRunning;
  }
}
