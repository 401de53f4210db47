import type { Parameter } from './driver.js';

export interface Applied {
  readonly changes: number;
  readonly rowId: number;
}

/** A write that every call makes, as one statement for any number of items. */
export interface BatchSpec<Item> {
  /**
   * `rows` is a `VALUES` clause. SQLite names its columns `column1`, `column2` and so on. The writer undoes a statement
   * that fails, so `OR FAIL` may spare SQLite the copies that it would keep to do that itself.
   */
  sql(rows: string): string;
  row(item: Item): Parameter[];
  /** Set if the writer of an item acts on whether it changed a row. */
  readonly isCounted?: boolean;
  /** What follows from these items, once they are written. */
  after?(items: readonly Item[], applied: Applied): void;
}

interface Connection {
  run(sql: string, ...parameters: Parameter[]): Applied;
  /** Whether an item may wait for others. */
  holds(): boolean;
}

/** A statement takes a power of two of rows, up to this, so that few need preparing. */
const MOST_ROWS = 64;

/** The items that wait for one statement. A statement costs several times what one more row of it does. */
export class Batch<Item> {
  #items: Item[] = [];
  readonly #sqlByCount = new Map<number, string>();

  constructor(
    private readonly db: Connection,
    private readonly spec: BatchSpec<Item>,
  ) {}

  /** Whether it changed a row. An item that waits is taken to, and `flush` throws if a counted one did not. */
  add(item: Item): boolean {
    if (!this.db.holds()) return this.#write([item]) > 0;
    this.#items.push(item);
    return true;
  }

  /** The latest such item that is not yet written. */
  find(isIt: (item: Item) => boolean): Item | undefined {
    return this.#items.findLast(isIt);
  }

  /** Takes back an item that a later write would only undo. */
  withdraw(isIt: (item: Item) => boolean): Item | undefined {
    const at = this.#items.findLastIndex(isIt);
    return at < 0 ? undefined : this.#items.splice(at, 1)[0];
  }

  flush(): void {
    const items = this.#items;
    if (items.length === 0) return;
    this.discard();
    if (this.#write(items) !== items.length && this.spec.isCounted)
      throw new Error('a gathered write did not find its row');
  }

  discard(): void {
    this.#items = [];
  }

  #write(items: readonly Item[]): number {
    let [changes, rowId] = [0, 0];
    for (let [from, count] = [0, MOST_ROWS]; from < items.length; from += count) {
      while (from + count > items.length) count /= 2;
      const parameters: Parameter[] = [];
      for (const item of items.slice(from, from + count)) parameters.push(...this.spec.row(item));
      const applied = this.db.run(this.#sqlFor(count, parameters.length / count), ...parameters);
      [changes, rowId] = [changes + applied.changes, applied.rowId];
    }
    this.spec.after?.(items, { changes, rowId });
    return changes;
  }

  #sqlFor(count: number, columns: number): string {
    const known = this.#sqlByCount.get(count);
    if (known) return known;
    const sql = this.spec.sql(`VALUES ${Array(count).fill(`(${Array(columns).fill('?')})`)}`);
    this.#sqlByCount.set(count, sql);
    return sql;
  }
}
