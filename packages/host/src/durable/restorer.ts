import { type CapabilityError, joinGroup } from '#protocol';
import type { Connection } from '../connection.js';
import type { Workings } from '../core.js';
import type { RecordedCall } from '../record/recorded-call.js';
import type { Permission, ToolInfo } from '../types.js';
import { AdmittedCall } from './admitted-call.js';
import type { RestoredCall } from './restored-call.js';
import { recordOfSaved, type SavedCall } from './saved-call.js';
import { WaitingCall } from './waiting-call.js';

/** A stored call that ended as `outcome_unknown`. A store may have only the name of its tool. */
export interface Doubt extends Omit<SavedCall, 'definition' | 'source' | 'ageMs'> {
  readonly tool: string;
  readonly error: CapabilityError;
}

/** Joins a store's calls to a host: those that it has parked, and those whose outcome it does not know. */
export class Restorer {
  /** By the name of the provider that each waits for. */
  readonly #waiting = new Map<string, Set<RestoredCall>>();
  #unwatch = () => {};

  constructor(private readonly workings: Workings) {}

  /** `adopt` is given the call's record before its journal hears anything. */
  restore(saved: SavedCall, adopt: (record: RecordedCall) => void): void {
    const { calls } = this.workings;
    const record = recordOfSaved(saved);
    const call = new (saved.past ? AdmittedCall : WaitingCall)(record, saved, this.workings);
    const leave = joinGroup(this.#waiting, saved.definition.provider, call);
    call.onFound = () => {
      call.onFound = () => {};
      leave();
    };
    adopt(record);
    calls.onCallBegun();
    calls.stream.start(record, calls.seats.get(saved.context.sessionId)?.journal);
    call.begin();
  }

  /** Call once all are restored. From then on, a held call that is not known here or to `findDoubt` is released. */
  start(findDoubt: (invocationId: string, holder: string) => Doubt | undefined): void {
    const { connections, calls } = this.workings;
    connections.reclaimer.recall = (invocationId, connection) => {
      const doubt = connection.holder && findDoubt(invocationId, connection.holder);
      if (doubt) this.#recall(doubt, connection);
    };
    for (const connection of connections.all())
      connections.reclaimer.review(connection, [...connection.held.keys(), ...this.#strays(connection)]);
    this.#unwatch = calls.runtime.events.on('tools_changed', ({ provider }) => this.#review(provider.name));
    for (const name of [...this.#waiting.keys()]) this.#review(name);
  }

  /** Ends a restored call whose request was refused before this life of the host could ask. */
  deny(invocationId: string, no: Permission): void {
    const call = this.workings.broker.optionsOf(invocationId);
    if (call instanceof WaitingCall) call.deny(no);
  }

  /** Leaves a durable call for the next life, unless it was admitted and its provider cannot hold it. */
  park(invocationId: string): void {
    this.workings.broker.park(invocationId);
  }

  close(): void {
    this.workings.connections.reclaimer.recall = undefined;
    this.#unwatch();
  }

  /** Those that this same host has just parked and that were not admitted. Each must be released before it is sent again. */
  #strays({ parking }: Connection): string[] {
    const { broker } = this.workings;
    return [...parking].filter((id) => !(broker.optionsOf(id) instanceof AdmittedCall));
  }

  #review(name: string): void {
    const waiting = this.#waiting.get(name);
    if (!waiting) return;
    const present = this.workings.connections
      .all()
      .filter((one) => one.name === name && one.registration && !one.ended);
    for (const call of [...waiting]) call.review(present);
  }

  #recall({ tool: name, error, ...doubt }: Doubt, source: Connection): void {
    const unlisted: ToolInfo = { name, provider: source.name, inputSchema: {}, offerId: '', version: '' };
    const definition = source.registration?.tools.get(name)?.info ?? unlisted;
    const saved = { ...doubt, definition, source, ageMs: 0, past: { isInDoubt: true, forms: 0 } };
    const record = recordOfSaved(saved);
    record.apply({ type: 'ended', outcome: { error }, isShared: false });
    new AdmittedCall(record, saved, this.workings).begin();
  }
}
