import { createHost, type Host, type HostEvents } from 'capbroker/host';
import { type Limits, resolveLimits } from '#protocol';
import { ManualClock } from '../manual-clock.js';
import { settle } from '../settle.js';
import type { Invariant, Violation } from './invariants.js';
import type { OwnCode } from './own-code.js';
import { MOST_READS, OwnRun } from './own-run.js';
import { type Own, ownOf } from './own-setting.js';
import { Patience } from './own-work.js';
import { HonestPeer, type Peer, RoguePeer } from './peers.js';
import type { TraceEntry } from './trace.js';
import type { ProviderName, Setup } from './transcript.js';
import { checkTruth } from './truth.js';
import type { WatchedCall } from './watched-call.js';
import type { World } from './world.js';

export interface SimulationOptions {
  readonly code?: OwnCode;
  readonly patience?: Patience;
  readonly isReplay?: boolean;
  readonly trace?: TraceEntry[];
  readonly reached?: Set<string>;
}

/** Small enough that a short run meets every one of them. */
const TINY: Partial<Limits> = {
  chunkBytes: 48,
  streamWindowChunks: 3,
  maxFormsPerCall: 3,
  maxFormFields: 2,
  maxResultBytes: 200,
};
const SLOW_WRITES: Partial<Limits> = { maxReplayBytes: 120, bulkWindowBytes: 120 };
/** Bounds a delivery loop, so that two ends that chatter for ever are a failure and not a hang. */
const MOST_DELIVERIES = 100_000;

/** A real host and its providers on manual clocks and simulated sockets, with the checks that follow every step. */
export class Simulation implements World {
  readonly setup: Setup;
  readonly host: Host;
  readonly clock = new ManualClock();
  readonly limits: Limits;
  readonly own: Own | undefined;
  readonly calls = new Map<number, WatchedCall>();
  readonly callsById = new Map<unknown, WatchedCall>();
  readonly trace: TraceEntry[] | undefined;
  readonly reached: Set<string>;
  readonly peers = new Map<string, Peer>();
  violation: Violation | undefined;
  shutdown: 'no' | 'begun' | 'done' = 'no';
  /** How many times the invariants have been checked. */
  steps = 0;
  /** For each link that has ended and is not yet released, the calls it had. */
  readonly #releasing: { provider: string; calls: WatchedCall[] }[] = [];
  /** The calls of links that have been released, until their provider is back. */
  readonly #orphans = new Set<WatchedCall>();

  constructor(
    setup: Setup,
    { code = {}, patience = new Patience(), trace, reached = new Set() }: SimulationOptions,
  ) {
    this.setup = setup;
    this.own = ownOf(code, patience, (invariant, message) => this.flag(invariant, message));
    this.trace = trace;
    this.reached = reached;
    this.limits = resolveLimits({ ...(this.own ? {} : TINY), ...(setup.slowWrites ? SLOW_WRITES : {}) });
    this.host = createHost({
      limits: this.limits,
      scheduleTimeout: this.clock.scheduleTimeout,
      now: this.clock.now,
      policy: (call) => this.calls.get(Number(call.toolCallId))?.decide(call) ?? 'deny',
      logger: { error: (message) => this.flag('true-account', `the host logged an error: ${message}`) },
    });
    this.#watchHost();
    this.peers.set('a', new HonestPeer(this, 'a'));
    if (setup.b !== 'absent')
      this.peers.set('b', setup.b === 'rogue' ? new RoguePeer(this, 'b') : new HonestPeer(this, 'b'));
  }

  flag(invariant: Invariant, message: string, kind?: string): void {
    if (this.violation) return;
    this.violation = { invariant, message, ...(kind && { kind }) };
    this.trace?.push({ from: 'host', to: 'host', text: `BROKEN ${invariant}: ${message}` });
  }

  /** Lets the last thing done run its course, and checks every invariant. */
  async check(): Promise<void> {
    await settle();
    while (this.#feedRogue()) await settle();
    while (this.own && ((await this.own.work.rest()) || this.#cancelLongStreams())) await settle();
    this.steps++;
    this.clock.stall(1);
    const timers = this.clock.pending();
    const executionTimers = timers.filter(({ purpose }) => purpose === 'execution');
    const expected = { invocations: 0, interactions: 0, withdrawals: 0 };
    for (const call of this.calls.values()) {
      const peer = this.peers.get(call.step.provider);
      const { stage, open } = call.model;
      // A rogue's link is never left congested or down, so what it has been sent is always known exactly.
      call.check(
        executionTimers,
        peer instanceof HonestPeer && (this.setup.slowWrites || peer.link !== 'up'),
      );
      if (peer instanceof HonestPeer) checkTruth(this, call);
      if (stage !== 'over') expected.invocations++;
      if (stage === 'closing') expected.withdrawals++;
      if (stage === 'admitting' || open !== null) expected.interactions++;
      const stray =
        stage === 'over' &&
        timers.find((timer) => timer.purpose !== 'withdrawal' && timer.ms > 1e6 && call.owns(timer));
      if (stray)
        this.flag('nothing-left', `call ${call.step.call} has ended and left its ${stray.purpose} timer`);
    }
    for (const { name, watches } of this.peers.values()) {
      for (const watch of watches) {
        const problem = watch.check();
        if (problem) this.flag('resume', `a socket of provider ${name}: ${problem}`);
      }
    }
    const { invocations, interactions } = this.host.stats();
    const withdrawals = timers.filter(({ purpose }) => purpose === 'withdrawal').length;
    if (invocations !== expected.invocations)
      this.flag('true-account', `the host counts ${invocations} calls, not ${expected.invocations}`);
    if (interactions !== expected.interactions)
      this.flag('forms', `the host counts ${interactions} open prompts, not ${expected.interactions}`);
    if (withdrawals !== expected.withdrawals)
      this.flag(
        'forms',
        `${expected.withdrawals} prompts are closing, under ${withdrawals} withdrawal timers`,
      );
  }

  /** Waits for the user's code to get further, when nothing else can happen. */
  async awaitOwnWork(): Promise<void> {
    const hang = await this.own?.work.progress();
    const call =
      hang && [...this.calls.values()].find(({ run }) => run instanceof OwnRun && run === hang.job);
    const mayBeEndless = call && !this.setup.endless && !call.run?.signal.aborted && !call.outcome;
    if (mayBeEndless && call.made) this.own?.work.patience.endless.add(call.made.tool);
    else if (hang) this.flag(hang.invariant, hang.message, 'hang');
    await settle();
  }

  /** Whether this tool of the user's has no end of its own. */
  isEndless(tool: string): boolean {
    return this.setup.endless?.includes(tool) ?? this.own?.work.patience.endless.has(tool) ?? false;
  }

  /** Delivers until the sockets are quiet, checking after each message. False if they already were. */
  async deliverAll(): Promise<boolean> {
    let delivered = 0;
    for (; !this.violation && this.#deliverOne(); delivered++) {
      await this.check();
      if (delivered > MOST_DELIVERIES) this.flag('calls-end', 'the two ends never fall silent');
    }
    return delivered > 0;
  }

  /** The host is about to cancel every call. */
  expectShutdown(): void {
    for (const call of this.calls.values()) call.tell({ type: 'cancel' });
  }

  #cancelLongStreams(): boolean {
    return [...this.calls.values()].some(
      (call) => call.run instanceof OwnRun && call.run.reads > MOST_READS && call.cancel(),
    );
  }

  /** A rogue reads everything at once. True if that may have let the host write more. */
  #feedRogue(): boolean {
    const rogue = this.peers.get('b');
    let fed = false;
    if (rogue instanceof RoguePeer)
      for (const socket of rogue.sockets) while (socket.deliver('provider')) fed = true;
    return fed && this.setup.slowWrites;
  }

  #deliverOne(): boolean {
    for (const { sockets } of this.peers.values()) {
      if (sockets.findLast((socket) => socket.deliver('provider') || socket.deliver('host'))) return true;
    }
    return false;
  }

  #watchHost(): void {
    const { host } = this;
    host.on('call_started', ({ call: { toolCallId, invocationId, definition } }) => {
      const call = this.calls.get(Number(toolCallId));
      if (!call) return;
      call.invocationId = invocationId;
      call.edition = definition.description;
      this.callsById.set(invocationId, call);
    });
    host.on('call_phase', ({ call: { invocationId }, phase }) => {
      const call = this.callsById.get(invocationId);
      if (call) call.phase = phase;
    });
    host.on('call_reconciled', (event) => this.callsById.get(event.call.invocationId)?.reconciled(event));
    host.on('provider_connected', ({ provider: { name } }) => {
      if (this.peers.get(name)?.link !== 'gone')
        this.flag('registrations', `provider ${name} started afresh, and its old link was kept`);
      this.peers.get(name)?.tap.linkBegan(() => this.#abandonOrphans(name));
    });
    host.on('provider_link_changed', (event) => this.#onProvider(event));
    host.on('tools_changed', (event) => this.#onProvider(event));
    host.on('provider_disconnected', ({ provider: { name } }) => {
      const isDone = ({ model }: WatchedCall) =>
        model.stage === 'over' || model.stage === 'draining' || model.connected;
      const at = this.#releasing.findIndex(({ provider, calls }) => provider === name && calls.every(isDone));
      if (at < 0) this.flag('forms', `provider ${name} was released before its calls had ended`);
      const [released] = at < 0 ? [] : this.#releasing.splice(at, 1);
      for (const call of released?.calls ?? [])
        if (!this.#releasing.some(({ calls }) => calls.includes(call))) this.#orphans.add(call);
      if (this.peers.get(name)?.link !== 'gone') this.#abandonOrphans(name);
    });
  }

  /** The provider is back, and nobody can tell of the calls that it did not claim. */
  #abandonOrphans(provider: string): void {
    for (const call of this.#orphans) {
      if (call.step.provider !== provider) continue;
      this.#orphans.delete(call);
      if (!call.model.connected) call.tell({ type: 'abandon' });
    }
  }

  #onProvider({ provider: { name, link, tools } }: HostEvents['tools_changed']): void {
    const peer = this.peers.get(name);
    if (!peer) return;
    peer.link = tools.length === 0 ? 'gone' : link;
    if (tools.length > 0) return;
    this.trace?.push({ from: 'host', to: 'host', text: `the link to ${name} is released` });
    if (this.host.tools().some(({ provider }) => provider === name))
      this.flag('registrations', `the link to ${name} has ended, and its tools are still listed`);
    if (!peer.mayBeLost && this.shutdown === 'no')
      this.flag('resume', `the link to ${name} was given up for no reason`);
    const calls = this.#callsOf(peer.name).filter(
      ({ model }) => model.connected || model.owedFrames.length > 0,
    );
    peer.tap.linkEnded();
    this.#releasing.push({ provider: name, calls });
    for (const call of calls) {
      this.#orphans.delete(call);
      call.tell({ type: 'connection_lost' });
    }
  }

  #callsOf(provider: ProviderName): WatchedCall[] {
    return [...this.calls.values()].filter(({ step }) => step.provider === provider);
  }
}
