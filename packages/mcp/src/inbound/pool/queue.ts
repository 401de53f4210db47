import type { Claim } from './lane.js';

/** The claims that wait, party by party, in the order in which the parties came. */
export class Queue {
  readonly #byParty = new Map<string, Set<Claim>>();

  get isEmpty(): boolean {
    return this.#byParty.size === 0;
  }

  get first(): Claim | undefined {
    const [first] = this;
    return first;
  }

  /** The first claim of each party. */
  *[Symbol.iterator](): Generator<Claim> {
    for (const [first] of this.#byParty.values()) if (first) yield first;
  }

  all(): Claim[] {
    return [...this.#byParty.values()].flatMap((claims) => [...claims]);
  }

  add(claim: Claim): void {
    this.#byParty.set(claim.party, (this.#byParty.get(claim.party) ?? new Set()).add(claim));
  }

  remove(claim: Claim): void {
    const claims = this.#byParty.get(claim.party);
    if (claims?.delete(claim) && claims.size === 0) this.#byParty.delete(claim.party);
  }

  take(party: string): Iterable<Claim> {
    const claims = this.#byParty.get(party) ?? [];
    this.#byParty.delete(party);
    return claims;
  }

  refuse(party: string, error: unknown): void {
    for (const { waiter } of this.take(party)) waiter?.reject(error);
  }

  refuseAll(error: unknown): void {
    for (const party of this.#byParty.keys()) this.refuse(party, error);
  }
}
