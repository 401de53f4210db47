import type { Clock, Log } from '#protocol';
import type { Retain, SessionLimits } from '../limits.js';
import { AuditTable } from './audit-table.js';
import { CallTable } from './call-table.js';
import type { Database } from './database.js';
import { DurableTable, parkedIds } from './durable-table.js';
import { EventLog } from './event-log.js';
import { cannotUse } from './faults.js';
import { GuestTable } from './guest-table.js';
import { Lane } from './lane.js';
import { StoredLedger } from './ledger.js';
import { makeShrinkable, openDatabase } from './open.js';
import { PromptTable } from './prompt-table.js';
import { type CutShortCall, recovery, type Survivor, survivorsIn } from './recovery.js';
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
  /** Whether the durable calls that it has go on. */
  readonly durable?: boolean;
  /** Hears of each call that opening the store ends, once that is on disk. */
  readonly onCutShort?: (call: CutShortCall) => void;
}

/** A table's methods that write also append the event that tells of it, and must be called through `writer` or a lane. */
export class Store {
  readonly writer: Writer;
  readonly room: Room;
  readonly payloads: Payloads;
  readonly sweeper: Sweeper;
  readonly log: EventLog;
  readonly sessions: SessionTable;
  readonly guests: GuestTable;
  readonly calls: CallTable;
  readonly durable: DurableTable;
  /** The calls that go on from the last process, until their sessions have taken them. */
  survivors: Survivor[] = [];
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
    this.room = new Room(db, this.writer);
    this.writer.onCommit(() => this.room.keepLogShort());
    this.payloads = new Payloads(db);
    this.sweeper = new Sweeper(db, this.writer);
    this.log = new EventLog(db, this.writer, this.payloads, clock, limits);
    this.sessions = new SessionTable(db, this.log);
    this.guests = new GuestTable(db, this.sessions);
    this.calls = new CallTable(db, this.payloads, this.log);
    this.durable = new DurableTable(db, this.payloads);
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

export async function openStore(file: string | undefined, settings: StoreSettings): Promise<Store> {
  const { db, mayLackChanges } = await openDatabase(file, settings.log);
  const store = new Store(db, settings);
  try {
    // A store that may have lost an admission must send nothing again. A call that has a holder never is.
    if (settings.durable)
      store.survivors = survivorsIn(store).filter(({ holder }) => holder || !mayLackChanges);
    const parked = settings.durable ? 0 : parkedIds(db).size;
    if (parked > 0)
      settings.log(
        'warn',
        `Parked calls were ended (${parked}), since the store was opened without durable (--durable).`,
      );
    // With nothing to end there is still one commit, which starts the sweeper and retention.
    const { clock, onCutShort = () => {} } = settings;
    const writes = [...recovery(store, store.survivors, clock.now(), mayLackChanges, onCutShort)];
    await Promise.all(writes.map((write) => store.writer.request(write)));
    makeShrinkable(db, settings.log);
    return store;
  } catch (cause) {
    store.stopWriting();
    store.db.close();
    throw cannotUse(file, cause);
  }
}
