/** What the sender of a request learns. After `unknown` it may or may not have been carried out. */
export type Fate = 'done' | 'refused' | 'unknown';

interface Write<Value> {
  readonly value: Value;
  /** The values of writes that were under way at the same time, and so may have come after it. */
  readonly rivals: Set<Value>;
}

/** A value that requests set, as their senders can know it: the values that it may have now. */
export class Register<Value> {
  #settled: Set<Value>;
  readonly #writes = new Set<Write<Value>>();

  constructor(first: Value) {
    this.#settled = new Set([first]);
  }

  get possible(): Value[] {
    return [...new Set([...this.#settled, ...[...this.#writes].map(({ value }) => value)])];
  }

  /** Call the result with what became of the write. */
  begin(value: Value): (fate: Fate) => void {
    const write = { value, rivals: new Set<Value>() };
    this.#writes.add(write);
    return (fate) => {
      this.#writes.delete(write);
      if (fate === 'refused') return;
      for (const other of this.#writes) other.rivals.add(value);
      this.#settled = new Set([value, ...(fate === 'done' ? write.rivals : this.#settled)]);
    };
  }

  /** False if it cannot have this value. Otherwise it is from now on known to. */
  observe(value: Value): boolean {
    if (!this.possible.includes(value)) return false;
    this.#settled = new Set([value]);
    return true;
  }
}
