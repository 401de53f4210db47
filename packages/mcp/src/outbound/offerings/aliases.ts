// A URI that two servers both list is given the name of each. Pure.
import type { Offeror } from '../../offerings/offerings.js';

export const aliasOf = ({ name }: Pick<Offeror, 'name'>, uri: string): string =>
  `capbroker://${encodeURIComponent(name)}/${uri}`;

/** Where a URI goes, and as what. */
export interface Address {
  readonly offeror: Offeror;
  readonly uri: string;
}

export function readAlias(given: string, offerors: readonly Offeror[]): Address | undefined {
  const offeror = offerors.find((one) => given.startsWith(aliasOf(one, '')));
  return offeror && { offeror, uri: given.slice(aliasOf(offeror, '').length) };
}

/** A URI in what the server says of `address`, as the client that asked for `given` knows it. */
export const asAsked = (uri: string, given: string, address: Address): string =>
  given === address.uri ? uri : aliasOf(address.offeror, uri);

/** The keys that are there more than once. */
export function clashesIn(keys: readonly string[]): Set<string> {
  const seen = new Set<string>();
  return new Set(keys.filter((key) => seen.size === seen.add(key).size));
}
