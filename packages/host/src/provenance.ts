// Who a provider is, in terms that hold across restarts of the host, as a credential may not. Grants are bound to this.
import { resolve } from 'node:path';
import type { Command } from '#transport';
import { digestOfJson } from './permissions/digest.js';

type Program = Pick<Command, 'command' | 'args' | 'cwd' | 'env'>;

/**
 * One that the host starts is its command line, in whichever session. A session's client also chooses its
 * environment, and could make another program of it with that.
 */
export function provenanceOfProgram(
  { command, args = [], cwd, env }: Program,
  sessionId: string | undefined,
): string {
  // What is only taken away is the host's doing, and changes with its users.
  const given = Object.entries(env ?? {}).filter(([, value]) => value !== undefined);
  const variables = sessionId === undefined ? [] : given.sort();
  return JSON.stringify(['program', command, args, cwd && resolve(cwd), variables]);
}

/** One that is known only by how it got in. In another session it is taken to be another. */
export const provenanceOfEntrant = (way: string, sessionId: string | undefined): string =>
  JSON.stringify(['entrant', way, sessionId]);

/** A provenance as it is stored: a digest of each of its parts, with spaces between. */
export const providerIdOf = (provenance: string | readonly string[]): string =>
  [provenance]
    .flat()
    .map((part) => digestOfJson([part]))
    .join(' ');

export const partsOf = (providerId: string): string[] => providerId.split(' ');
