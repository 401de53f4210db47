import { createHost, type Host, type ProviderHealth, type ProviderInfo } from 'capbroker/host';
import { isRecord, type Limits, resolveLimits } from '#protocol';
import { ManualClock } from '../../manual-clock.js';
import { settle } from '../../settle.js';
import { hasHole } from '../holes.js';
import type { Invariant, Violation } from '../invariants.js';
import type { TraceEntry } from '../trace.js';
import { TIMEOUT_MS, timeoutsFrom } from './account.js';
import { Books } from './books.js';
import { AppCall } from './call.js';
import { abort, place } from './caller.js';
import { deny, journalOf, policyOf, sinkAt } from './desk.js';
import { CallEvents } from './events.js';
import { Kept } from './kept.js';
import { Process } from './process.js';
import { Routes } from './routes.js';
import { same, show } from './same.js';
import { type Hook, PROVIDER_EVENTS, type Setup, type Slot, type StepOf } from './transcript.js';
import { Waiters } from './waiters.js';
import type { World } from './world.js';

const LIMITS: Partial<Limits> = {
  resumeGraceMs: TIMEOUT_MS.grace,
  maxArgumentBytes: 2_000,
  maxMessageBytes: 200_000,
};
const CRAMPED: Partial<Limits> = {
  chunkBytes: 48,
  streamWindowChunks: 3,
  maxCallsPerConnection: 3,
  maxAffinities: 2,
  maxMessageBytes: 20_000,
};
/** Labels from here on are of calls that a trap makes. */
const FIRST_TRAPPED = 500;
/** Bounds a delivery loop, so that two ends that chatter for ever are a failure and not a hang. */
const MOST_DELIVERIES = 5_000;

/** An app around a real host: its providers, its people and its callbacks, on a manual clock. */
export class App implements World {
  readonly setup: Setup;
  readonly host: Host;
  readonly clock = new ManualClock();
  readonly limits: Limits;
  readonly calls = new Map<number, AppCall>();
  readonly processes: Readonly<Record<Slot, Process>>;
  readonly routes = new Routes(this);
  readonly books = new Books(this);
  readonly events: CallEvents;
  readonly waiters: Waiters;
  readonly traps = new Map<Hook, StepOf<'trap'>['does']>();
  /** The instances that have been announced as connected, and not as disconnected. */
  readonly announced: string[] = [];
  /** What errors must be logged, and have not been. */
  readonly owedLogs: string[] = [];
  violation: Violation | undefined;
  isClosing = false;
  isDeserted = false;
  isClosed = false;
  readonly #trace: TraceEntry[] | undefined;

  constructor(setup: Setup, trace: TraceEntry[] | undefined) {
    this.setup = setup;
    this.#trace = trace;
    this.limits = resolveLimits({ ...LIMITS, ...(!setup.roomy && CRAMPED) });
    const read = (line: string) => hasHole(line) && this.flag('true-account', `"${line}" was logged`);
    this.host = createHost({
      ...timeoutsFrom(TIMEOUT_MS.host),
      ...(setup.handlers && sinkAt(this, 'host')),
      policy: setup.policy ? policyOf(this) : undefined,
      rules: setup.rules,
      limits: this.limits,
      scheduleTimeout: this.clock.scheduleTimeout,
      now: this.clock.now,
      logger: { info: read, warn: read, error: (line) => this.#onError(line) },
    });
    this.host.attachSink('s1', {
      ...sinkAt(this, 'session'),
      journal: journalOf(this),
      permissionMode: setup.modes.s1,
    });
    this.host.attachSink('s2', { permissionMode: setup.modes.s2 });
    this.host.attachSink('s3', { permissionMode: 'read_only' })();
    this.processes = {
      pool1: new Process(this, 'pool1'),
      pool2: new Process(this, 'pool2'),
      own: new Process(this, 'own'),
      kept: new Kept(this, 'kept'),
    };
    this.events = new CallEvents(this, this.books);
    this.waiters = new Waiters(this);
    this.#watchProviders();
  }

  get unfinished(): AppCall[] {
    return [...this.calls.values()].filter(({ outcome }) => !outcome);
  }

  flag(invariant: Invariant, message: string): void {
    if (this.violation) return;
    this.note('host', 'host', `BROKEN ${invariant}: ${message}`);
    this.violation = { invariant, message };
  }

  expect(invariant: Invariant, what: string, seen: unknown, due: unknown): void {
    if (seen !== due && !same(seen, due)) this.flag(invariant, `${what} is ${show(seen)}, not ${show(due)}`);
  }

  note(from: string, to: string, text: string): void {
    if (!this.violation) this.#trace?.push({ from, to, text });
  }

  expectLog(text: string): void {
    this.owedLogs.push(text);
  }

  callOf(args: unknown): AppCall | undefined {
    const call = isRecord(args) ? this.calls.get(Number(args.label)) : undefined;
    if (!call) this.flag('data', `${show(args)} are the arguments of no call`);
    return call;
  }

  call(given: StepOf<'call'>, isHasty = false): void {
    const pinned =
      given.traits.includes('snapshot') && given.tool !== 'work' ? this.routes.pinned : undefined;
    const call = new AppCall(this, pinned ? { ...given, session: pinned.session } : given);
    const isCrowded = () => this.unfinished.length > this.limits.maxCallsPerConnection;
    this.calls.set(given.call, call);
    call.onArrival = (slot) => {
      if (!call.slots.includes(slot))
        call.flag('registrations', `it came to ${slot}, not to ${call.slots.join(' or ')}`);
      call.pass('arrival');
      call.slots = [slot];
    };
    let placed: (() => void) | undefined;
    if (pinned?.isReleased) call.doom('capability_lost');
    else if (given.flaw === 'bad_option') call.doom('invalid_arguments');
    else if (this.isClosing) call.doom('capability_lost');
    else placed = this.routes.foresee(call, pinned, isHasty);
    if (isCrowded())
      for (const one of this.unfinished)
        if (one === call || one.isWaiting || (isHasty && !one.passed.has('arrival')))
          one.permit('provider_overloaded');
    place(this, call, pinned);
    placed?.();
  }

  cancel(call: AppCall, by: StepOf<'cancel'>['by']): void {
    if (by === 'id' && call.invocationId) {
      call.interrupt('cancelled');
      this.host.cancel(call.invocationId);
    } else abort(call);
  }

  close({ drain, waitForPeople }: Omit<StepOf<'close'>, 'do'>): void {
    this.isClosing = true;
    if (!drain) this.expectCancels();
    else if (!waitForPeople) this.#desert();
    void this.host.close({ drainMs: drain ? 1e7 : 0, waitForPeople }).then(() => {
      this.isClosed = true;
      this.expect(
        'nothing-left',
        'what a closed host holds',
        Object.values(this.host.stats()).filter(Boolean),
        [],
      );
    });
  }

  /** The host is about to cancel every call. One that it has yet to send is refused instead. */
  expectCancels(): void {
    for (const call of this.unfinished) {
      call.interrupt('cancelled');
      if (!call.passed.has('arrival')) call.permit('capability_lost');
    }
  }

  spring(hook: Hook, call?: AppCall, mayFail = false): Promise<never> | undefined {
    const does = this.traps.get(hook);
    if (!does) return undefined;
    const target = call ?? this.unfinished[0];
    this.traps.delete(hook);
    this.note('caller', 'caller', `in ${hook}: ${does}`);
    if (does === 'close' || does === 'desert') this.close({ drain: does === 'desert', waitForPeople: false });
    else if (does === 'abort' || does === 'cancel')
      target && this.cancel(target, does === 'abort' ? 'signal' : 'id');
    else if (does === 'call') {
      const provider = call?.step.provider ?? (hook === 'health_changed' ? 'kept' : 'pool');
      this.call(
        {
          do: 'call',
          call: FIRST_TRAPPED + this.calls.size,
          provider,
          tool: 'act',
          policy: 'allow',
          traits: [],
          seed: 0,
        },
        true,
      );
    } else if (mayFail) {
      this.expectLog(`${hook} broke`);
      if (does === 'throw') throw new Error(`${hook} broke`);
      return Promise.reject(new Error(`${hook} broke`));
    }
    return undefined;
  }

  /** Lets all that is not held arrive. */
  async deliver(): Promise<void> {
    for (let count = 0, idle = 0; idle < 2 && !this.violation; count++) {
      let moved = false;
      for (const process of Object.values(this.processes)) moved = process.pump() || moved;
      const [flush] = moved ? [] : this.clock.pending('flush');
      if (flush) this.clock.fire(flush);
      idle = moved || flush ? 0 : idle + 1;
      if (count > MOST_DELIVERIES) this.flag('calls-end', 'the two ends never fall silent');
      await settle();
    }
  }

  #desert(): void {
    this.isDeserted = true;
    for (const call of this.unfinished) {
      if (call.openPrompt?.kind === 'permission') deny(call, { by: 'nobody', reason: 'unattended' });
      // A prompt that is on its way to opening is given up too.
      else if (call.verdict?.decision === 'ask') {
        call.rulings.push({ decision: 'deny', by: 'nobody', reason: 'unattended' });
        call.permit('denied');
      }
      for (const { answers } of call.run?.questions ?? [])
        answers.push({ action: 'decline', reason: 'unattended' });
    }
  }

  #onError(line: string): void {
    const at = this.owedLogs.findIndex((text) => line.includes(text));
    if (at < 0) this.flag('true-account', `the host logged an error: ${line}`);
    else this.owedLogs.splice(at, 1);
  }

  #watchProviders(): void {
    const { host, announced } = this;
    const processOf = ({ instance }: ProviderInfo) =>
      Object.values(this.processes).find(({ slot }) => slot === instance);
    host.on('provider_connected', ({ provider }) => {
      const process = processOf(provider);
      announced.push(provider.instance);
      if (process?.isRunning) process.mayBeLost = false;
    });
    host.on('provider_disconnected', ({ provider: { instance }, reason }) => {
      if (!announced.includes(instance) || hasHole(reason))
        this.flag('registrations', `${instance} was announced as disconnected, with "${reason}"`);
      announced.splice(announced.indexOf(instance), 1);
    });
    host.on('provider_link_changed', ({ provider }) => this.routes.onChange(provider));
    host.on('tools_changed', ({ provider }) => {
      const process = processOf(provider);
      this.routes.onChange(provider);
      if (process && provider.tools.length === 0) this.#onLost(process);
    });
    host.on('health_changed', ({ provider }) => this.#onHealth(provider));
    for (const name of PROVIDER_EVENTS) host.on(name, () => this.spring(name, undefined, true));
  }

  #onLost({ slot, mayBeLost }: Process): void {
    this.note('host', 'host', `the link to ${slot} has ended`);
    if (!mayBeLost && !this.isClosing) this.flag('resume', `the link to ${slot} was given up for no reason`);
    for (const call of this.unfinished) {
      // One whose result has all arrived goes on while its consumer takes it.
      const surely = call.slots.length === 1 && !call.run?.source?.isSpent;
      if (call.slots.includes(slot) && !call.isWaiting) call.interrupt('lost', { surely });
    }
  }

  #onHealth({ state }: ProviderHealth): void {
    for (const call of this.unfinished) {
      if (!call.isWaiting || state === 'restarting') continue;
      if (state === 'up') call.isWaiting = false;
      else call.interrupt('lost');
    }
  }
}
