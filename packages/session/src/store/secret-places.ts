// Where a call's arguments were masked. It tells nothing of the secrets, and lets a repeat be compared without them.
import { MASK, mapMembers } from '#protocol';

/** `true` for a secret, and otherwise the members that hold one. */
type Places = true | { [key: string]: Places };

/** They outlast `retain`, so beyond this the arguments count as one secret. */
const LONGEST = 4_096;
export const ALL_SECRET = 'true';

const memberOf = (value: unknown, key: string): unknown =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, key)
    ? Reflect.get(value, key)
    : undefined;

function differing(args: unknown, shown: unknown): Places {
  if (typeof shown !== 'object' || shown === null) return true;
  return Object.fromEntries(
    Object.entries(shown).flatMap(([key, member]) =>
      member === memberOf(args, key) ? [] : [[key, differing(memberOf(args, key), member)]],
    ),
  );
}

/** As JSON, or undefined if nothing is masked. */
export function secretPlacesOf({
  args,
  shownArgs,
}: {
  args: unknown;
  shownArgs: unknown;
}): string | undefined {
  if (args === shownArgs) return undefined;
  const places = JSON.stringify(differing(args, shownArgs));
  return places.length > LONGEST ? ALL_SECRET : places;
}

function blank(value: unknown, places: unknown): unknown {
  if (places === undefined) return value;
  return places === true ? MASK : mapMembers(value, (member, key) => blank(member, memberOf(places, key)));
}

export const maskedAt = (places: string | undefined, args: unknown): unknown =>
  places === undefined ? args : blank(args, JSON.parse(places));
