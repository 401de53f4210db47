import { weigh } from '#protocol';
import type { Database } from '../database.js';
import { cannotWrite } from '../faults.js';
import { RESERVE_BYTES, type Room } from '../room.js';
import { STEP_BYTES, type Writer } from '../writer.js';
import type { Payload, Payloads } from './payloads.js';
import { piecesOf } from './pieces.js';
import { segmentsOf } from './segments.js';
import type { Sweeper } from './sweeper.js';

/** A value over this weight is large. One up to it takes at most six times as many bytes, and a disk that lacks those is full. */
const LARGE = 64 * 1024;

export const needsStaging = (value: unknown): boolean => weigh(value, LARGE) > LARGE;

/** Writes a large value a step at a time, between other work, ahead of the small write that will point to it. */
export class Stager {
  constructor(
    private readonly db: Database,
    private readonly writer: Writer,
    private readonly payloads: Payloads,
    private readonly sweeper: Sweeper,
    private readonly room: Room,
  ) {}

  /** Call `release` once a row points to the payload, or none will. Rejects with a `Refusal`, and leaves nothing. */
  async stage(field: string, value: unknown): Promise<{ payload: Payload; release(): void }> {
    const pieces = piecesOf(segmentsOf(value));
    let id = 0;
    let release = () => {};
    const step = () => {
      const from = this.db.written;
      if (id === 0) {
        id = this.payloads.create(field);
        release = this.sweeper.hold([id]);
      }
      while (this.db.written - from < STEP_BYTES) {
        const { done, value: piece } = pieces.next();
        if (done) return false;
        // It goes to the log and then to the file, and must leave room for more work.
        this.room.check(2 * (this.db.written - from + piece.data.length) + RESERVE_BYTES);
        this.payloads.append(id, piece);
      }
      return true;
    };
    try {
      for (let hasMore = true; hasMore; ) hasMore = await this.writer.grow(step);
      return { payload: this.payloads.get(id), release };
    } catch (error) {
      release();
      throw cannotWrite(error);
    }
  }
}
