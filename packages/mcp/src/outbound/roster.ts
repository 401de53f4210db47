/** A client over HTTP, as far as the roster needs to know it. */
export interface Member {
  /** The id of its caller, if it has one. */
  readonly person: string | undefined;
  readonly session: { readonly isIdle: boolean };
  /** Ends all that is kept for it. It never rejects. */
  dismiss(): Promise<unknown>;
}

/**
 * Who makes way, of members in order of last use. It is a client of the person who has the most, so that nobody can
 * push out the clients of others by opening many, and an idle one if that person has any.
 */
function firstToGo<Entry extends readonly [string, Member]>(entries: readonly Entry[]): Entry | undefined {
  const counts = new Map<Member['person'], number>();
  for (const [, { person }] of entries) counts.set(person, (counts.get(person) ?? 0) + 1);
  const most = Math.max(...counts.values());
  const theirs = entries.filter(([, { person }]) => counts.get(person) === most);
  // The newcomer is idle only because it has not begun.
  return theirs.find((entry) => entry[1].session.isIdle && entry !== entries.at(-1)) ?? theirs[0];
}

const keyOf = (person: Member['person'], name: string) => JSON.stringify([person, name]);

/** Clients by their person and a name. They rarely say goodbye, so past `most` one must start afresh. */
export class Roster<Client extends Member> {
  /** In order of last use. */
  readonly #members = new Map<string, Client>();

  constructor(private readonly most = 1_000) {}

  /** Another person's is not found. */
  find(person: Member['person'], name: string): Client | undefined {
    const key = keyOf(person, name);
    const member = this.#members.get(key);
    this.#members.delete(key);
    if (member) this.#members.set(key, member);
    return member;
  }

  add(name: string, member: Client): Client {
    this.#members.set(keyOf(member.person, name), member);
    const going = this.#members.size > this.most && firstToGo([...this.#members]);
    if (going) {
      this.#members.delete(going[0]);
      void going[1].dismiss();
    }
    return member;
  }

  remove(person: Member['person'], name: string): void {
    this.#members.delete(keyOf(person, name));
  }

  all(): Client[] {
    return [...this.#members.values()];
  }

  async close(): Promise<void> {
    const members = this.all();
    this.#members.clear();
    await Promise.all(members.map((member) => member.dismiss()));
  }
}
