import { RecentMap } from '#host';
import { CapabilityError } from '#protocol';
import type { Offeror } from '../../offerings/offerings.js';
import { aboutResource } from '../../offerings/subject.js';
import { type Address, aliasOf, clashesIn, readAlias } from './aliases.js';
import { badParams, notFound } from './errors.js';
import { listOf, RESOURCES, TEMPLATES } from './lists.js';
import type { Visit } from './visit.js';

const LONGEST_URI = 8_192;
/** How many sessions' indexes of each server are kept. */
const MOST_INDEXES = 64;

/** What one server lists for one session. */
interface Index {
  readonly edition: number;
  readonly uris: ReadonlySet<string>;
  readonly templates: readonly string[];
}

/** Whether the fixed parts of a template are in the URI, in order. The rest is the server's to judge. */
function mayExpandTo(template: string, uri: string): boolean {
  const [first = '', ...parts] = template.split(/\{[^{}]*\}/);
  let at = uri.startsWith(first) ? first.length : -1;
  for (const part of parts) {
    const found = at < 0 ? -1 : uri.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && uri.endsWith(parts.at(-1) ?? first);
}

const schemeOf = (uri: string) => uri.slice(0, uri.indexOf(':') + 1);

/** Finds the server that a URI belongs to. */
export class Finder {
  readonly #indexes = new WeakMap<Offeror, RecentMap<Index>>();
  /** The servers that left their last list unanswered, and whether each is being tried again. */
  readonly #stuck = new WeakMap<Offeror, { isTried: boolean }>();

  /** Where to ask, in order. There are several only if nothing says whose it is. */
  async find(given: string, visit: Visit): Promise<[Address, ...Address[]]> {
    const { view } = visit;
    if (given.length > LONGEST_URI) throw badParams(`A URI may have at most ${LONGEST_URI} characters.`);
    const all = view.offerors.filter(({ capabilities }) => capabilities.resources);
    const alias = readAlias(given, all);
    const uri = alias?.uri ?? given;
    const subject = aboutResource(uri);
    const seen = (alias ? [alias.offeror] : all).filter((offeror) => view.sees(offeror, subject));
    const isAllowed = (offeror: Offeror) => !view.isDenied(offeror, subject);
    const owners =
      seen.length > 1 && seen.some(isAllowed) ? await this.#ownersOf(uri, seen, isAllowed, visit) : seen;
    // With none allowed, one is asked all the same, so that the host records the denial.
    const [first, ...others] = owners.some(isAllowed) ? owners.filter(isAllowed) : owners.slice(0, 1);
    if (!first) throw notFound(given);
    return [{ offeror: first, uri }, ...others.map((offeror) => ({ offeror, uri }))];
  }

  async #ownersOf(
    uri: string,
    offerors: Offeror[],
    isAllowed: (offeror: Offeror) => boolean,
    visit: Visit,
  ): Promise<Offeror[]> {
    const known = await Promise.all(
      offerors.map(async (offeror) => ({ offeror, ...(await this.#indexOf(offeror, visit)) })),
    );
    const mention = (offeror: Offeror) => offeror.lastMention(uri, visit.sessionId);
    const latest = (among: Offeror[]) =>
      among.filter(mention).sort((one, other) => mention(other) - mention(one))[0];
    const theOne = (rivals: Offeror[]) => {
      const allowed = rivals.filter(isAllowed);
      if (allowed.length < 2) return rivals;
      const linker = latest(allowed);
      if (linker) return [linker];
      throw badParams(
        `More than one server has this resource. Ask for ${allowed.map((one) => aliasOf(one, uri)).join(' or ')}.`,
      );
    };
    const those = (has: (index: Index) => boolean) => known.filter(has).map(({ offeror }) => offeror);

    const listing = those(({ uris, templates }) => uris.has(uri) || templates.includes(uri));
    if (listing.length > 0) return theOne(listing);
    const linker = latest(offerors);
    if (linker) return [linker];
    const fits = (template: string) => mayExpandTo(template, uri);
    const fitting = those(({ templates }) => templates.some(fits));
    if (clashesIn(known.flatMap(({ templates }) => templates.filter(fits))).size > 0) return theOne(fitting);
    if (fitting.length > 0) return fitting;
    const alike = those(({ uris, templates }) =>
      [...uris, ...templates].some((one) => schemeOf(one) === schemeOf(uri)),
    );
    return [...new Set([...alike, ...offerors])];
  }

  /** A server that cannot list is taken to list what it last did. One that is stuck is not waited for again. */
  async #indexOf(offeror: Offeror, visit: Visit): Promise<Index> {
    const { edition } = offeror;
    const indexes = this.#indexes.get(offeror) ?? new RecentMap<Index>(MOST_INDEXES);
    this.#indexes.set(offeror, indexes);
    const last = indexes.take(visit.sessionId);
    if (last) indexes.set(visit.sessionId, last);
    if (last?.edition === edition) return last;
    const stale = last ?? { edition, uris: new Set<string>(), templates: [] };
    const stuck = this.#stuck.get(offeror);
    if (stuck?.isTried) return stale;
    if (stuck) stuck.isTried = true;
    const fresh = this.#list(offeror, visit, indexes);
    return stuck ? stale : ((await fresh) ?? stale);
  }

  /** It never rejects. */
  async #list(offeror: Offeror, visit: Visit, indexes: RecentMap<Index>): Promise<Index | undefined> {
    const { edition } = offeror;
    try {
      const [resources, templates] = await Promise.all([
        listOf(RESOURCES, offeror, visit),
        listOf(TEMPLATES, offeror, visit),
      ]);
      const index = {
        edition,
        uris: new Set(resources.map(RESOURCES.keyOf)),
        templates: templates.map(TEMPLATES.keyOf),
      };
      indexes.set(visit.sessionId, index);
      this.#stuck.delete(offeror);
      return index;
    } catch (error) {
      const code = error instanceof CapabilityError && error.code;
      if (
        code === 'timed_out' ||
        code === 'outcome_unknown' ||
        (code === 'cancelled' && this.#stuck.has(offeror))
      )
        this.#stuck.set(offeror, { isTried: false });
      else this.#stuck.delete(offeror);
      return undefined;
    }
  }

  /** For a session that lists again, since a server need not tell of its changes. */
  forget({ view, sessionId }: Visit): void {
    for (const offeror of view.offerors) this.#indexes.get(offeror)?.take(sessionId);
  }
}
