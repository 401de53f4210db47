/** Who may speak as a provider. */
export interface Identity {
  readonly name: string;
  /** Connections with the same credential and name are instances of one provider. */
  readonly credential: string;
  /** What its grants are bound to. With several, a provider that has any one of them is the same. */
  readonly provenance: string | readonly string[];
  readonly sessionId: string | undefined;
}

/** A key for a name within one session's view, or everyone's. */
export const scopedKey = (name: string, sessionId: string | undefined): string =>
  JSON.stringify([name, sessionId]);

/** Keeps each provider name with one credential. Sessions may reuse a name, as long as none sees it twice. */
export class Names {
  readonly #owners = new Map<
    string,
    Map<string | undefined, { readonly credential: string; claims: number }>
  >();

  /** Returns the function that gives the claim up, or undefined if the name is another's. */
  claim({ name, credential, sessionId }: Omit<Identity, 'provenance'>): (() => void) | undefined {
    const owners =
      this.#owners.get(name) ?? new Map<string | undefined, { credential: string; claims: number }>();
    const owner = owners.get(sessionId) ?? { credential, claims: 0 };
    const overlaps =
      sessionId === undefined ? owners.size > 0 && !owners.has(undefined) : owners.has(undefined);
    if (overlaps || owner.credential !== credential) return undefined;
    owner.claims++;
    this.#owners.set(name, owners.set(sessionId, owner));
    return () => {
      if (--owner.claims === 0) owners.delete(sessionId);
      if (owners.size === 0 && this.#owners.get(name) === owners) this.#owners.delete(name);
    };
  }

  /** Frees a name that everyone sees, though its holder is still there. */
  release(name: string): void {
    if (this.#owners.get(name)?.has(undefined)) this.#owners.delete(name);
  }
}
