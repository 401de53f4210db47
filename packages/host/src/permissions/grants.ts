import type { Grant } from '#protocol';
import { partsOf } from '../provenance.js';

type Key = Pick<Grant, 'digest' | 'providerId'>;

const keysOf = ({ digest, providerId = '' }: Key) => partsOf(providerId).map((part) => `${digest} ${part}`);

/** The grants of one host, found by what they cover, by id, or by session. */
export class Grants {
  readonly #byId = new Map<string, Grant>();
  /** From a session, or from undefined for those that last for always, to what each covers. */
  readonly #bySession = new Map<string | undefined, Map<string, Grant>>();
  /** Whether any has been bound to arguments. Until then no call's need be digested. */
  bindsArgs = false;

  all(): Grant[] {
    return [...this.#byId.values()];
  }

  get(id: string): Grant | undefined {
    return this.#byId.get(id);
  }

  ofSession(sessionId: string): Grant[] {
    return [...new Set(this.#bySession.get(sessionId)?.values())];
  }

  find(key: Key, sessionId: string | undefined): Grant | undefined {
    const ofSession = this.#bySession.get(sessionId);
    return (
      ofSession &&
      keysOf(key)
        .map((one) => ofSession.get(one))
        .find(Boolean)
    );
  }

  /** It takes the place of any other that covers the same, or has its id. */
  add(grant: Grant): void {
    const replaced = this.find(grant, grant.sessionId);
    if (replaced) this.delete(replaced.id);
    this.delete(grant.id);
    this.bindsArgs ||= Boolean(grant.sameArgs);
    const ofSession = this.#bySession.get(grant.sessionId) ?? new Map<string, Grant>();
    this.#bySession.set(grant.sessionId, ofSession);
    for (const key of keysOf(grant)) ofSession.set(key, Object.freeze(grant));
    this.#byId.set(grant.id, grant);
  }

  delete(id: string): boolean {
    const grant = this.#byId.get(id);
    if (!grant) return false;
    const ofSession = this.#bySession.get(grant.sessionId);
    for (const key of keysOf(grant)) if (ofSession?.get(key) === grant) ofSession.delete(key);
    if (ofSession?.size === 0) this.#bySession.delete(grant.sessionId);
    return this.#byId.delete(id);
  }
}
