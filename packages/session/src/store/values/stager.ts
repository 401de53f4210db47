import { statfsSync } from 'node:fs';
import { weigh } from '#protocol';
import type { Database } from '../database.js';
import { cannotWrite, NO_ROOM } from '../faults.js';
import { STEP_BYTES, type Writer } from '../writer.js';
import type { Payload, Payloads } from './payloads.js';
import { piecesOf } from './pieces.js';
import { segmentsOf } from './segments.js';
import type { Sweeper } from './sweeper.js';

/** What a large value must leave free on the disk, so that small writes can go on. */
const RESERVE_BYTES = 8 * 1024 * 1024;

/** Whether a value is too large to write in one turn of the event loop. */
export const needsStaging = (value: unknown): boolean => weigh(value, STEP_BYTES) > STEP_BYTES;

function freeBytesAt(path: string | undefined): number {
  try {
    const disk = path === undefined ? undefined : statfsSync(path);
    // Some network file systems report no size at all.
    return disk?.blocks ? disk.bavail * disk.bsize : Infinity;
  } catch {
    return Infinity;
  }
}

/** Writes a large value a step at a time, between other work, ahead of the small write that will point to it. */
export class Stager {
  constructor(
    private readonly db: Database,
    private readonly writer: Writer,
    private readonly payloads: Payloads,
    private readonly sweeper: Sweeper,
  ) {}

  /** Call `release` once a row points to the payload, or none will. Rejects with a `Refusal`, and leaves nothing. */
  async stage(field: string, value: unknown): Promise<{ payload: Payload; release(): void }> {
    const pieces = piecesOf(segmentsOf(value));
    let release = () => {};
    try {
      const id = await this.writer.alone(() => {
        const created = this.payloads.create(field);
        release = this.sweeper.hold([created]);
        return created;
      });
      const step = () => {
        if (freeBytesAt(this.db.path) < RESERVE_BYTES) throw new Error(NO_ROOM);
        for (const from = this.db.written; this.db.written - from < STEP_BYTES; ) {
          const { done, value: piece } = pieces.next();
          if (done) return false;
          this.payloads.append(id, piece);
        }
        return true;
      };
      for (let hasMore = true; hasMore; ) {
        hasMore = await this.writer.alone(step);
        // A commit reaches only the log. If the file itself cannot grow, the log would fill and then stop every write.
        this.db.exec('PRAGMA wal_checkpoint(PASSIVE)');
      }
      return { payload: this.payloads.get(id), release };
    } catch (error) {
      release();
      throw cannotWrite(error);
    }
  }
}
