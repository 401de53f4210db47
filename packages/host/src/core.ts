import type { InvocationBroker } from 'capbroker/broker';
import type { Tap } from '#transport';
import type { Calls, StartedCall } from './calls.js';
import type { Connections } from './connections.js';
import type { Directory } from './directory.js';
import type { Errand } from './errand.js';
import type { Joined } from './joining.js';
import type { Terms } from './options.js';
import type { Veto } from './permissions/permissions.js';
import type { ToolName } from './permissions/rule-names.js';
import type { RuleWatch } from './permissions/rule-watch.js';
import type { Rulebook } from './permissions/rules.js';
import type { Journal } from './record/recorded-call.js';
import type { Origin } from './record/request.js';
import type { Seat } from './seats.js';
import type { ToolMarks } from './secrets/secrets.js';
import type { PinnedTools } from './snapshot.js';
import type { SpawnOptions } from './supervision/spawning.js';
import type { Begin, Charge } from './supervision/supervisor.js';
import type { AdapterCallOptions, Sink } from './types.js';

/** What a `Restorer` needs of a host. */
export interface Workings {
  readonly calls: Calls;
  readonly broker: InvocationBroker;
  readonly connections: Connections;
  readonly directory: Directory;
}

/** A host as sessions and adapters reach it: with the records of its calls. */
export interface Core {
  /** Those that `createHost` was given. */
  readonly handlers: Sink;
  readonly workings: Workings;
  /** Undefined unless it has rules. */
  ruleWatch(): Pick<RuleWatch, 'places' | 'review'> | undefined;
  /** The rules as they are now, if it has any. */
  rulebook(): Rulebook | undefined;
  /** Replaces all of these, for calls that have not been judged yet. It throws if they are bad, and then changes nothing. */
  setTerms(terms: Terms): void;
  /** Tells `listener` after each `setTerms`. Returns the function that stops it. */
  onTerms(listener: () => void): () => void;
  /** Puts each open permission request to this at once, and each later one before it is asked. */
  setVeto(veto: Veto): void;
  /** `host.call`, which also gives the call's record. */
  start(name: string, args: unknown, options: AdapterCallOptions, origin?: Origin): StartedCall;
  /** Calls a service as `start` calls a tool: with a caller, forms and a record. */
  startErrand(errand: Errand, options: AdapterCallOptions): StartedCall;
  pinTools(sessionId: string | undefined): PinnedTools;
  /** The `provider/name` of the tool that has this `modelSafeName`. */
  findByModelName(name: string, sessionId: string | undefined): string | undefined;
  /** What is secret about a call by this name, whether or not it could be made. */
  marksOf(name: string, sessionId: string | undefined): ToolMarks;
  /** The paths of a tool's arguments that the `secrets` option marks. */
  secretArgsOf(tool: ToolName): string[];
  /** Throws if the session already has one. Returns the function that takes it away. */
  attachSeat(sessionId: string, seat: Seat): () => void;
  hasSeat(sessionId: string): boolean;
  /** Has a journal hear of every routed call, or with none stops that. It is for whoever has attached the ledger. */
  setHostJournal(journal: Journal | undefined): void;
  /** Starts a provider and keeps it running. `first` gives up its first start. */
  keep(charge: Charge, begin: Begin, first: AbortSignal): Promise<Joined>;
  /** Frees the name of a shared provider that the host keeps. Its calls go on, but it gets no more and is not restarted. */
  retire(name: string): void;
  /** `host.spawn`, with `tap` on each start of the child. */
  spawnTapped(options: SpawnOptions, tap: Tap): Promise<Joined>;
}

/** Registered, so that a host is known through a proxy, and to a second copy of this package in a bundle. */
const CORE = Symbol.for('capbroker.core.1');

export function lendCore(host: object, core: Core): void {
  Object.defineProperty(host, CORE, { value: core });
}

/** Throws a `TypeError` that names `user` unless this is a host. */
export function coreOf(host: unknown, user: string): Core {
  const core: Core | undefined =
    typeof host === 'object' && host !== null ? Reflect.get(host, CORE) : undefined;
  if (core) return core;
  throw new TypeError(`${user} needs a host, from createHost() of this same version of capbroker.`);
}
