/** Stretches one number from fast-check into as many choices as a step needs (a 32-bit counter, hashed). */
export class Dice {
  #count: number;

  constructor(seed: number) {
    this.#count = seed | 0;
  }

  /** A whole number from 0 up to, but not including, `bound`. */
  below(bound: number): number {
    this.#count = (this.#count + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.#count ^ (this.#count >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) % bound;
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    const item = items[this.below(items.length)];
    if (item === undefined) throw new RangeError('There is nothing to pick from.');
    return item;
  }
}
