import { recordOf } from '#contract';
import type { Clock, Log } from '#protocol';
import { cutShort, TURN_CUT_SHORT } from '../failures.js';
import type { SessionLimits } from '../limits.js';
import { CallTable } from './call-table.js';
import type { Database } from './database.js';
import { EventLog } from './event-log.js';
import { cannotUse, openDatabase } from './open.js';
import { PromptTable, unanswered } from './prompt-table.js';
import { SessionTable } from './session-table.js';
import { TurnTable } from './turn-table.js';
import { Writer } from './writer.js';

/** A table's methods that write also append the event that tells of it, and must be called through `writer`. */
export class Store {
  readonly writer: Writer;
  readonly log: EventLog;
  readonly sessions: SessionTable;
  readonly calls: CallTable;
  readonly turns: TurnTable;
  readonly prompts: PromptTable;

  constructor(
    readonly db: Database,
    clock: Clock,
    log: Log,
    limits: SessionLimits,
  ) {
    this.writer = new Writer(db, clock, log);
    this.log = new EventLog(db, this.writer, clock, limits);
    this.sessions = new SessionTable(db, this.log);
    this.calls = new CallTable(db, this.log);
    this.turns = new TurnTable(db, this.log);
    this.prompts = new PromptTable(db, this.log);
  }
}

/** Ends whatever the last process left open, in the order that it would have ended. */
function recover({ prompts, calls, sessions, turns }: Store, now: number): void {
  const { interactions, permissions } = prompts.inbox();
  for (const prompt of [...interactions, ...permissions])
    prompts.resolve(prompt, unanswered(prompt, 'withdrawn'));
  for (const { call, admitted } of calls.running()) {
    const error = recordOf(cutShort(call.tool, admitted), 'capability_lost');
    calls.end({ ...call, state: 'failed', endedAt: now, error }, undefined);
  }
  for (const { id } of sessions.all()) turns.end(id, { stopReason: 'error', error: TURN_CUT_SHORT });
}

export async function openStore(
  file: string | undefined,
  clock: Clock,
  log: Log,
  limits: SessionLimits,
): Promise<Store> {
  const store = new Store(await openDatabase(file), clock, log, limits);
  try {
    await store.writer.request(() => recover(store, clock.now()));
    return store;
  } catch (cause) {
    store.writer.close();
    store.db.close();
    throw cannotUse(file, cause);
  }
}
