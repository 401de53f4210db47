import type { Claim } from './lane.js';

/** The claims that wait, session by session, in the order in which the sessions came. */
export class Queue {
  readonly #bySession = new Map<string | undefined, Set<Claim>>();

  get sessions(): number {
    return this.#bySession.size;
  }

  get first(): Claim | undefined {
    const [first] = this;
    return first;
  }

  /** The first claim of each session. */
  *[Symbol.iterator](): Generator<Claim> {
    for (const [first] of this.#bySession.values()) if (first) yield first;
  }

  has(sessionId: string | undefined): boolean {
    return this.#bySession.has(sessionId);
  }

  add(claim: Claim): void {
    this.#bySession.set(claim.sessionId, (this.#bySession.get(claim.sessionId) ?? new Set()).add(claim));
  }

  remove(claim: Claim): void {
    const claims = this.#bySession.get(claim.sessionId);
    if (claims?.delete(claim) && claims.size === 0) this.#bySession.delete(claim.sessionId);
  }

  take(sessionId: string | undefined): Iterable<Claim> {
    const claims = this.#bySession.get(sessionId) ?? [];
    this.#bySession.delete(sessionId);
    return claims;
  }

  refuse(sessionId: string | undefined, error: unknown): void {
    for (const { waiter } of this.take(sessionId)) waiter?.reject(error);
  }

  refuseAll(error: unknown): void {
    for (const sessionId of this.#bySession.keys()) this.refuse(sessionId, error);
  }
}
