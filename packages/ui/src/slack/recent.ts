const MOST = 10_000;

/** A map that forgets its oldest entries. */
export class Recent<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    this.delete(key);
    const [oldest] = this.keys();
    if (oldest !== undefined && this.size >= MOST) this.delete(oldest);
    return super.set(key, value);
  }
}

/** Gives a function that is true the first time that it is given a key. */
export function firstTimes(): (key: string) => boolean {
  const seen = new Recent<true>();
  return (key) => !seen.has(key) && seen.set(key, true).has(key);
}
