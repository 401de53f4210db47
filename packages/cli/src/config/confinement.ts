// The keys that confine a program, where they are misspelt or stand outside its entry.
import * as z from 'zod';
import { resembles } from '#protocol';
import { membersOf } from './document.js';
import type { Restriction, Settings } from './restriction.js';
import { isEntry } from './sections.js';
import { flag, text } from './settings.js';

/** The key that this one seems meant to be, if it is one that confines a program. */
export function confiningKeyFor(key: string): 'inheritEnv' | 'sandbox' | undefined {
  if (resembles(key, 'inheritenv', 'inheritenvironment')) return 'inheritEnv';
  return resembles(key, 'sandbox', 'sandboxed', 'sandboxing', 'sandboxenabled') ? 'sandbox' : undefined;
}

const isSandboxed = z.union([
  flag,
  z.object({ enabled: flag.default(true) }).transform(({ enabled }) => enabled),
  text.transform(Boolean),
]);
const limitsEnv = z.unknown().transform((value) => flag.safeParse(value).data !== true);

const stopping = (found: { where: string; value: boolean }[], lacking: string): Restriction[] =>
  found.map(({ where, value }) => ({
    where,
    lacking,
    holdsProviders: true,
    stopsTarget: (_, target) => value && 'command' in target,
  }));

const moveIt = (key: string) => `that has no effect there; move it into each entry as "${key}"`;

/** A sandbox around all programs, which capbroker cannot make, so it starts none. */
export const sandboxAround = (settings: Settings, path: string, lacking = moveIt('sandbox')) =>
  stopping(settings.at(path, isSandboxed), lacking);

/** What a top-level `sandbox` or `inheritEnv` stops. `ownSandbox` says why, if that `sandbox` is the app's. */
export function misplacedConfinement(settings: Settings, ownSandbox: string | undefined): Restriction[] {
  const envKeys = settings.scopes
    .flatMap(({ node }) => membersOf(node))
    .filter(({ key, value }) => confiningKeyFor(key) === 'inheritEnv' && !isEntry(value))
    .map(({ key }) => key);
  return [
    ...sandboxAround(settings, 'sandbox', ownSandbox),
    ...stopping(settings.at(envKeys, limitsEnv), moveIt('inheritEnv')),
  ];
}
