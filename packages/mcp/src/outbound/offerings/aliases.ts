// A URI that two servers both list is given the name of each. Pure.
import type { Offeror } from '../../offerings/offerings.js';

/** A client takes the page of an MCP App only by this scheme, so its alias keeps it. */
const PAGE = 'ui://';

const prefixOf = (name: string) => `capbroker://${encodeURIComponent(name)}/`;
const pagePrefixOf = (name: string) => `${PAGE}capbroker/${encodeURIComponent(name)}/`;

export const aliasOf = ({ name }: Pick<Offeror, 'name'>, uri: string): string =>
  uri.startsWith(PAGE) ? pagePrefixOf(name) + uri.slice(PAGE.length) : prefixOf(name) + uri;

/** Where a URI goes, and as what. */
export interface Address {
  readonly offeror: Offeror;
  readonly uri: string;
}

export function readAlias(given: string, offerors: readonly Offeror[]): Address | undefined {
  for (const offeror of offerors) {
    const [prefix, pagePrefix] = [prefixOf(offeror.name), pagePrefixOf(offeror.name)];
    if (given.startsWith(prefix)) return { offeror, uri: given.slice(prefix.length) };
    if (given.startsWith(pagePrefix)) return { offeror, uri: PAGE + given.slice(pagePrefix.length) };
  }
  return undefined;
}

/** A URI in what the server says of `address`, as the client that asked for `given` knows it. */
export const asAsked = (uri: string, given: string, address: Address): string =>
  uri === address.uri ? given : given === address.uri ? uri : aliasOf(address.offeror, uri);

/** The keys that are there more than once. */
export function clashesIn(keys: readonly string[]): Set<string> {
  const seen = new Set<string>();
  return new Set(keys.filter((key) => seen.size === seen.add(key).size));
}
