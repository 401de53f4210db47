// Whether a request has the arguments of the call that first had its id, even once those have been dropped.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { digestOfJson } from '#host';
import { toJson, weigh } from '#protocol';
import { loaded } from './values/deferred.js';
import { Payload } from './values/payloads.js';
import { jsonOf } from './values/segments.js';

/** The arguments of a call, which may still be in the store, or what is left of them. */
export type KnownArgs = { readonly args: unknown } | { readonly digest: string };

/** Sorting keys is slow, so arguments larger than this are digested in the order that they came in. */
const MOST_SORTED = 32 * 1024;

function digestInOrder(args: unknown): string {
  const hash = createHash('sha256');
  for (const part of jsonOf(args)) hash.update(part);
  return hash.digest('hex');
}

const digestSorted = (args: unknown) => digestOfJson(toJson(args) ?? null);

export function digestOfArgs(args: unknown): string {
  return args instanceof Payload && args.head.bytes > MOST_SORTED
    ? digestInOrder(args)
    : digestSorted(loaded(args));
}

/** `given` is a wire value. */
export function areSameArgs(known: KnownArgs, given: unknown): boolean {
  const inOrder = digestInOrder(given);
  if ('args' in known)
    return digestInOrder(known.args) === inOrder || isDeepStrictEqual(loaded(known.args), given);
  // A value can weigh twice what it takes to store.
  const couldBeSorted = weigh(given, 4 * MOST_SORTED) <= 4 * MOST_SORTED;
  return known.digest === inOrder || (couldBeSorted && known.digest === digestSorted(given));
}
