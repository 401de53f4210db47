import type { Registration } from './registration.js';

/** An index of a set of registrations that few hosts need. It is built at its first use, and kept up from then on. */
export class Lookup<Value> {
  #byKey: Map<string, Map<Registration, Value>> | undefined;

  constructor(
    private readonly registrations: ReadonlySet<Registration>,
    private readonly entriesOf: (registration: Registration) => (readonly [key: string, value: Value])[],
  ) {}

  /** Of the oldest registration that has this key. */
  find(key: string): Value | undefined {
    if (!this.#byKey) {
      this.#byKey = new Map();
      for (const registration of this.registrations) this.add(registration);
    }
    return this.#byKey.get(key)?.values().next().value;
  }

  add(registration: Registration): void {
    if (!this.#byKey) return;
    for (const [key, value] of this.entriesOf(registration)) {
      const values = this.#byKey.get(key) ?? new Map<Registration, Value>();
      if (!values.has(registration)) this.#byKey.set(key, values.set(registration, value));
    }
  }

  remove(registration: Registration): void {
    if (!this.#byKey) return;
    for (const [key] of this.entriesOf(registration)) {
      const values = this.#byKey.get(key);
      if (values?.delete(registration) && values.size === 0) this.#byKey.delete(key);
    }
  }
}
