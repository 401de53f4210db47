import type { Lane } from './lane.js';

/** Who a call is made for. */
export interface Rider {
  readonly sessionId?: string | undefined;
  readonly cwd?: string | undefined;
}

/** One call's hold on a lane, or its wait for one. */
export interface Claim extends Rider {
  /** Grows with each claim. */
  readonly order: number;
  lane: Lane | undefined;
  /** Set while it waits. */
  waiter?: { resolve(lane: Lane): void; reject(error: unknown): void };
}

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
