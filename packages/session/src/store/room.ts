import { statfsSync } from 'node:fs';
import { contain } from '#protocol';
import type { Database } from './database.js';
import { cannotWrite, NO_ROOM } from './faults.js';
import type { Writer } from './writer.js';

/** New work must leave this free, so that what is under way can end and a session can still be deleted. */
export const RESERVE_BYTES = 256 * 1024;
/** Below this, the log could take the room that the file needs to take the log in. */
const LOW_BYTES = 16 * 1024 * 1024;

/** The room that is left on a store's disk. */
export class Room {
  /** The last transaction in which the reserve was seen to be free. */
  #checkedIn = 0;

  constructor(
    private readonly db: Database,
    private readonly writer: Writer,
  ) {}

  /** For use within a small write. A transaction takes no room until it commits, so one look serves all its writes. */
  checkReserve(): void {
    if (this.#checkedIn !== this.writer.transactions) this.check();
    this.#checkedIn = this.writer.transactions;
  }

  /** Throws a `Refusal` unless this much is free beyond the reserve. */
  check(bytes = 0): void {
    if (this.#free() < RESERVE_BYTES + bytes) throw cannotWrite(new Error(NO_ROOM));
  }

  /** Call after a commit. */
  keepLogShort(): void {
    if (this.#free() < LOW_BYTES) contain(() => this.db.checkpoint());
  }

  #free(): number {
    const { path } = this.db;
    try {
      const disk = path === undefined ? undefined : statfsSync(path);
      // Some network file systems report no size at all.
      return disk?.blocks ? disk.bavail * disk.bsize : Infinity;
    } catch {
      return Infinity;
    }
  }
}
