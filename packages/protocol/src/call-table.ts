/**
 * Calls by id. It is a `Map` that now and then moves into a fresh one: V8 chains each table that a busy `Map`
 * outgrows to the next, so one that has been promoted keeps every later call alive until a full collection.
 */
export class CallTable<Call, Id = string> {
  #calls = new Map<Id, Call>();
  #deletions = 0;

  get size(): number {
    return this.#calls.size;
  }

  get(id: Id): Call | undefined {
    return this.#calls.get(id);
  }

  has(id: Id): boolean {
    return this.#calls.has(id);
  }

  set(id: Id, call: Call): void {
    this.#calls.set(id, call);
  }

  delete(id: Id): boolean {
    if (!this.#calls.delete(id)) return false;
    // Spaced by its size, so that the copying costs each call the same however many there are.
    if (++this.#deletions > 64 + 4 * this.#calls.size) {
      this.#calls = new Map(this.#calls);
      this.#deletions = 0;
    }
    return true;
  }

  /** A copy, so calls may end while it is walked. */
  all(): Call[] {
    return [...this.#calls.values()];
  }
}
