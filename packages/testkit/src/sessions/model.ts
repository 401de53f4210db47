import type { SessionEvent } from 'capbroker/client';
import type { Invariant, Violation } from '../fuzz/invariants.js';
import type { TraceEntry } from '../fuzz/trace.js';
import { ManualClock } from '../manual-clock.js';
import type { Call, Life } from './facts.js';
import { Register } from './register.js';
import type { SessionName, Setup, ToolName } from './transcript.js';

/** An `absence` is any time with no provider, and a `desertion` one in which it left a host that lived. */
type Trouble = 'outage' | 'restart' | 'network' | 'absence' | 'desertion' | 'redefinition';

/** The ids that the host and the store make up, which would make two plays of one run differ. */
const RANDOM_ID = /\b[0-9a-f]{12,}[\w.:-]*/g;
const LONGEST_MESSAGE = 600;

/** All that is known of one run from outside, and the first thing that was wrong with it. */
export class Model {
  readonly clock = new ManualClock(1_000_000);
  violation: Violation | undefined;
  /** Counts the steps. */
  moment = 0;
  /** Grows whenever anything happens. */
  activity = 0;
  /** Of the tool `edit`, whose description changes back and forth. */
  edition = 0;
  /** The last moment of each kind of trouble, which is `Infinity` while it lasts. */
  readonly troubledAt: Record<Trouble, number> = {
    outage: -1,
    restart: -1,
    network: -1,
    absence: -1,
    desertion: -1,
    redefinition: -1,
  };
  /** Whether the provider cannot reach the host, so that neither knows what the other has done. */
  isApart = false;
  /** The last moment at which a server stopped with writes that its disk had refused. */
  lostWritesAt = -1;
  readonly calls = new Map<number, Call>();
  /** The latest session of each name. */
  readonly lives = new Map<SessionName, Life>();
  /** Whether each grant that there could be is held. */
  readonly grants = new Map<string, Register<boolean>>();
  /** Every event that any reader has had, by its session's name and its id. */
  readonly events = new Map<string, SessionEvent>();
  /** Calls that the host may not yet have looked for a grant for. */
  readonly undecided = new Set<Call>();
  /** What to do when everything has next come to rest. */
  readonly atRest: (() => void)[] = [];

  constructor(
    readonly setup: Setup,
    private readonly reached: Set<string>,
    private readonly trace: TraceEntry[] | undefined,
  ) {}

  /** Returns a way to take it back, while it is still the last. */
  note(from: string, to: string, text: string): () => void {
    const trace = this.violation ? undefined : this.trace;
    this.activity++;
    trace?.push({ from, to, text });
    return () => void trace?.pop();
  }

  fail(invariant: Invariant, why: string): void {
    const message = why.replace(RANDOM_ID, 'ID').slice(0, LONGEST_MESSAGE);
    this.note('host', 'host', `BROKEN ${invariant}: ${message}`);
    this.violation ??= { invariant, message };
  }

  /** Counts as the phase `sessions` in a report. */
  reach(what: string): void {
    this.reached.add(`sessions ${what.replace(' ', ':')}`);
  }

  get hasFile(): boolean {
    return this.setup.store === 'file' || this.setup.durable === true;
  }

  had(trouble: Trouble, since: number): boolean {
    return this.troubledAt[trouble] >= since;
  }

  live(name: SessionName): Life | undefined {
    const life = this.lives.get(name);
    return life?.isGone ? undefined : life;
  }

  /** With no `life`, the one that lasts for always. */
  grant(tool: ToolName, edition: number, life?: Life): Register<boolean> {
    const key = `${tool}, edition ${edition}, ${life ? `session ${life.name}${life.number}` : 'always'}`;
    const register = this.grants.get(key) ?? new Register(false);
    this.grants.set(key, register);
    return register;
  }

  /** Notes which grants may cover the calls that are being decided. */
  weighGrants(): void {
    for (const { judged, plan, life } of this.undecided) {
      if (!judged) continue;
      for (const own of this.grant(plan.tool, judged.edition, life).possible)
        for (const always of this.grant(plan.tool, judged.edition).possible)
          judged.granted.add(own || always);
    }
  }

  /** The call that these are the arguments of. */
  callOf(args: unknown): Call | undefined {
    const number = typeof args === 'object' && args !== null && 'call' in args ? args.call : undefined;
    return typeof number === 'number' ? this.calls.get(number) : undefined;
  }

  /** A form's message begins with its call and its place in that. */
  formOf(message: string) {
    const [call = -1, form = -1] = message.split(' ', 2).map(Number);
    return this.calls.get(call)?.forms[form];
  }

  /** Notes that the server has taken this id for this call. */
  own(call: Call, callId: string): void {
    const owner = call.life.owners.get(callId) ?? call;
    if (owner !== call)
      this.fail(
        'runs-once',
        `one callId was taken for both call ${owner.plan.call} and call ${call.plan.call}`,
      );
    call.life.owners.set(callId, owner);
    call.callId = callId;
  }
}
