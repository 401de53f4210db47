import { recordOf } from '#contract';
import type { Clock, Log } from '#protocol';
import { cutShort, TURN_CUT_SHORT } from '../failures.js';
import type { Retain, SessionLimits } from '../limits.js';
import { AuditTable } from './audit-table.js';
import { CallTable } from './call-table.js';
import type { Database } from './database.js';
import { EventLog } from './event-log.js';
import { cannotUse } from './faults.js';
import { Lane } from './lane.js';
import { StoredLedger } from './ledger.js';
import { makeShrinkable, openDatabase } from './open.js';
import { PromptTable, unanswered } from './prompt-table.js';
import { Retention } from './retention.js';
import { Room } from './room.js';
import { SessionTable } from './session-table.js';
import { TurnTable } from './turn-table.js';
import { Payloads } from './values/payloads.js';
import { Stager } from './values/stager.js';
import { Sweeper } from './values/sweeper.js';
import { Writer } from './writer.js';

export interface StoreSettings {
  readonly clock: Clock;
  readonly log: Log;
  readonly limits: SessionLimits;
  readonly retain: Retain | undefined;
}

/** A table's methods that write also append the event that tells of it, and must be called through `writer` or a lane. */
export class Store {
  readonly writer: Writer;
  readonly room: Room;
  readonly payloads: Payloads;
  readonly sweeper: Sweeper;
  readonly log: EventLog;
  readonly sessions: SessionTable;
  readonly calls: CallTable;
  readonly turns: TurnTable;
  readonly prompts: PromptTable;
  readonly audit: AuditTable;
  readonly ledger: StoredLedger;
  readonly #stager: Stager;
  readonly #retention: Retention | undefined;

  constructor(
    readonly db: Database,
    { clock, log, limits, retain }: StoreSettings,
  ) {
    this.writer = new Writer(db, clock, log);
    this.room = new Room(db);
    this.writer.onCommit(() => this.room.keepLogShort());
    this.payloads = new Payloads(db);
    this.sweeper = new Sweeper(db, this.writer);
    this.log = new EventLog(db, this.writer, this.payloads, clock, limits);
    this.sessions = new SessionTable(db, this.log);
    this.calls = new CallTable(db, this.payloads, this.log);
    this.turns = new TurnTable(db, this.payloads, this.log);
    this.prompts = new PromptTable(db, this.payloads, this.log);
    this.audit = new AuditTable(db, this.writer, this.payloads, limits);
    this.ledger = new StoredLedger(this, clock);
    this.#stager = new Stager(db, this.writer, this.payloads, this.sweeper, this.room);
    this.#retention = retain && new Retention(this, retain, clock);
  }

  newLane(): Lane {
    return new Lane(this.writer, this.payloads, this.#stager);
  }

  /** Writes what is waiting, and takes no more. The store can still be read until `db` is closed. */
  stopWriting(): void {
    this.writer.close();
    this.#retention?.close();
  }
}

/**
 * The writes that end whatever the last process left open, in the order that it would have ended. They are kept
 * apart, since SQLite makes each statement of one write pay for all those before it. A change that is missing
 * could be an admission.
 */
function* recovery(
  { prompts, calls, sessions, turns, audit }: Store,
  now: number,
  mayLackChanges: boolean,
): Generator<() => void> {
  const { interactions, permissions } = prompts.inbox();
  for (const prompt of [...interactions, ...permissions])
    yield () => prompts.resolve(prompt.sessionId, unanswered(prompt, 'withdrawn'));
  for (const { id } of sessions.all()) {
    for (const { call, admitted } of calls.running(id))
      yield () =>
        calls.end({
          ...call,
          state: 'failed',
          endedAt: now,
          error: recordOf(cutShort(call.tool, admitted || mayLackChanges)),
        });
    if (turns.running(id)) yield () => turns.end(id, { stopReason: 'error', error: TURN_CUT_SHORT });
  }
  for (const id of audit.unsettled()) yield () => audit.cutOff(id, { at: now, isInDoubt: mayLackChanges });
}

export async function openStore(file: string | undefined, settings: StoreSettings): Promise<Store> {
  const { db, mayLackChanges } = await openDatabase(file, settings.log);
  const store = new Store(db, settings);
  try {
    // With nothing to end there is still one commit, which starts the sweeper and retention.
    const writes = [...recovery(store, settings.clock.now(), mayLackChanges), () => {}];
    await Promise.all(writes.map((write) => store.writer.request(write)));
    makeShrinkable(db, settings.log);
    return store;
  } catch (cause) {
    store.stopWriting();
    store.db.close();
    throw cannotUse(file, cause);
  }
}
