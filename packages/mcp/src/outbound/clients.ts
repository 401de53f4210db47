import { digestOfJson } from '#host';
import { randomId } from '#protocol';
import { ClientSession, type SessionKeeper, type SessionTerms } from './client-session.js';
import { type Member, Roster } from './roster.js';
import type { SessionOf, Setting } from './serving.js';

/** For a session that the app named, and so is the app's to open and close. */
const HANDS_OFF: SessionKeeper = { open() {}, close() {} };

/** Gives each of a gateway's clients its session. */
export class Clients {
  readonly terms: SessionTerms;
  readonly #named = new Roster<Member & { readonly session: ClientSession }>();

  /** With no `keeper`, a client's session is only a name on the host. */
  constructor(
    { options, owner }: Setting,
    keeper: SessionKeeper = { open() {}, close: (id) => options.host.endSession(id) },
  ) {
    const { sessionId, abandonedMs = 24 * 3_600_000 } = options;
    if (!(typeof abandonedMs === 'number' && abandonedMs > 0))
      throw new RangeError('abandonedMs must be a positive number of milliseconds.');
    const { clock, log } = owner;
    const newId = () => sessionId ?? `mcp-${randomId(8)}`;
    this.terms = { clock, log, abandonedMs, newId, keeper: sessionId === undefined ? keeper : HANDS_OFF };
  }

  newSession(): ClientSession {
    return new ClientSession(this.terms);
  }

  /**
   * A 2026 client over HTTP has no connection, so it is known by its person and the name that it gives. Two copies
   * of one app look alike, and so share a session.
   */
  readonly byIdentity: SessionOf = (clientName, person) => {
    const name = digestOfJson([clientName]);
    const known = this.#named.find(person, name);
    if (known) return known.session;
    const session = this.newSession();
    return this.#named.add(name, { person, session, dismiss: () => session.end() }).session;
  };

  close(): Promise<void> {
    return this.#named.close();
  }
}
