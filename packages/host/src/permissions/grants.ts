import type { Grant } from '#protocol';

/** The grants of one host, found by what they cover, by id, or by session. */
export class Grants {
  readonly #byId = new Map<string, Grant>();
  /** From a session, or from undefined for those that last for always, to the digest of a tool. */
  readonly #bySession = new Map<string | undefined, Map<string, Grant>>();

  all(): Grant[] {
    return [...this.#byId.values()];
  }

  ofSession(sessionId: string): Grant[] {
    return [...(this.#bySession.get(sessionId)?.values() ?? [])];
  }

  find(digest: string, sessionId: string | undefined): Grant | undefined {
    return this.#bySession.get(sessionId)?.get(digest);
  }

  /** It takes the place of any other that covers the same. */
  add(grant: Grant): void {
    const replaced = this.find(grant.digest, grant.sessionId);
    if (replaced) this.#byId.delete(replaced.id);
    const ofSession = this.#bySession.get(grant.sessionId) ?? new Map<string, Grant>();
    this.#bySession.set(grant.sessionId, ofSession.set(grant.digest, Object.freeze(grant)));
    this.#byId.set(grant.id, grant);
  }

  delete(id: string): boolean {
    const grant = this.#byId.get(id);
    if (!grant) return false;
    const ofSession = this.#bySession.get(grant.sessionId);
    ofSession?.delete(grant.digest);
    if (ofSession?.size === 0) this.#bySession.delete(grant.sessionId);
    return this.#byId.delete(id);
  }
}
