import * as z from 'zod';
import { contain } from '#protocol';
import type { Database } from '../database.js';
import type { Writer } from '../writer.js';

/**
 * About 1 MiB. SQLite touches each page that it gives back, and a step that outgrew its cache would spill them into
 * the log, and so need the very room that it is to make.
 */
const PIECES_PER_STEP = 12;
const PAGES_PER_STEP = 320;
/** Fewer free pages than this are left for the next writes to use. */
const SPARE_PAGES = 256;

const idRow = z.object({ id: z.number() }).transform(({ id }) => id);

/** Removes the payloads that no row points to, a little at a time, and gives their room back to the disk. */
export class Sweeper {
  readonly #holds = new Map<number, number>();
  #sweeping = false;

  constructor(
    private readonly db: Database,
    private readonly writer: Writer,
  ) {
    writer.onCommit(() => this.#wake());
  }

  /** Keeps payloads that are being written or read, until the returned function is called. */
  hold(ids: readonly number[]): () => void {
    for (const id of ids) this.#holds.set(id, (this.#holds.get(id) ?? 0) + 1);
    return () => {
      for (const id of ids) {
        const left = (this.#holds.get(id) ?? 1) - 1;
        if (left > 0) this.#holds.set(id, left);
        else this.#holds.delete(id);
      }
      if (ids.length > 0) this.#wake();
    };
  }

  #unused(): number[] {
    // With a bare parameter as its limit, SQLite would compile this again after every commit.
    const sql = 'SELECT id FROM payloads WHERE uses = 0 LIMIT ? + 0';
    return this.db.all(idRow, sql, this.#holds.size + PIECES_PER_STEP).filter((id) => !this.#holds.has(id));
  }

  #hasSparePages(): boolean {
    return this.db.number('PRAGMA freelist_count') > SPARE_PAGES && this.db.number('PRAGMA auto_vacuum') > 0;
  }

  #wake(): void {
    if (this.#sweeping || this.writer.closed || (this.#unused().length === 0 && !this.#hasSparePages()))
      return;
    this.#sweeping = true;
    const done = () => {
      this.#sweeping = false;
    };
    // A step that fails is tried again after the next commit.
    this.writer
      .alone(() => this.#step())
      .then(() => {
        done();
        // The file shrinks only then.
        contain(() => this.db.checkpoint());
        this.#wake();
      }, done)
      .catch(() => {});
  }

  /** The last pieces go first: they are at the end of the file, which can then be cut with nothing to move. */
  #step(): void {
    const last = 'SELECT rowid FROM pieces WHERE payload = ? ORDER BY place DESC LIMIT ?';
    let left = PIECES_PER_STEP;
    for (const id of this.#unused()) {
      const { changes } = this.db.run(`DELETE FROM pieces WHERE rowid IN (${last})`, id, left);
      if (changes < left) this.db.run('DELETE FROM payloads WHERE id = ?', id);
      left -= Math.max(1, changes);
      if (left === 0) break;
    }
    this.db.exec(`PRAGMA incremental_vacuum(${PAGES_PER_STEP})`);
  }
}
