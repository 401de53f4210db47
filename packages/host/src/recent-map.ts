interface Entry<Value> {
  readonly key: string;
  readonly value: Value;
  older: Entry<Value> | undefined;
  newer: Entry<Value> | undefined;
}

/**
 * A map that forgets its oldest entry when it is full. The order is a list of its own: a `Map` keeps one too,
 * but finding its first key means stepping over every key that was deleted before it.
 */
export class RecentMap<Value> {
  readonly #entries = new Map<string, Entry<Value>>();
  #oldest: Entry<Value> | undefined;
  #newest: Entry<Value> | undefined;

  constructor(private readonly capacity: number) {}

  get(key: string): Value | undefined {
    return this.#entries.get(key)?.value;
  }

  /** Removes an entry, and gives its value. */
  take(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    const { older, newer } = entry;
    this.#entries.delete(key);
    if (older) older.newer = newer;
    else this.#oldest = newer;
    if (newer) newer.older = older;
    else this.#newest = older;
    return entry.value;
  }

  /** Adds an entry as the newest. */
  set(key: string, value: Value): void {
    if (this.#newest?.key === key && this.#newest.value === value) return;
    this.take(key);
    const entry = { key, value, older: this.#newest, newer: undefined };
    if (this.#newest) this.#newest.newer = entry;
    this.#newest = entry;
    this.#oldest ??= entry;
    this.#entries.set(key, entry);
    if (this.#entries.size > this.capacity) this.take(this.#oldest.key);
  }
}
