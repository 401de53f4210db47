import { createHash, timingSafeEqual } from 'node:crypto';
import type { Node } from 'jsonc-parser';
import * as z from 'zod';
import { callerSchema, rolesSchema, SERVER_TOKEN } from '#protocol';
import type { AuthenticateCaller } from '#transport';
import { UsageError } from '../usage-error.js';
import { type ConfigDocument, check, Flaw, membersOf, nodesAt, refuseRepeats } from './document.js';
import type { User } from './types.js';
import { expand, type Variables } from './variables.js';

const userSchema = z.strictObject(
  {
    token: z
      .string('must be text')
      .min(1, 'must not be empty')
      .regex(/^[!-~]*$/, 'must be printable ASCII with no spaces'),
    roles: rolesSchema,
  },
  {
    error: ({ code }) =>
      code === 'invalid_type' ? 'must be an object with a "token" and "roles"' : undefined,
  },
);

/** The variables that hold a token, or that are named where it is written and hold a part of it. */
function holdersOf(token: string, written: string, { env }: Variables): string[] {
  const named = new Set(written.match(/\w+/g));
  return Object.entries(env).flatMap(([name, value]) =>
    value && (value.trim() === token || (named.has(name) && token.includes(value))) ? [name] : [],
  );
}

function readUser(document: ConfigDocument, id: string, node: Node, variables: Variables): User {
  check(callerSchema.shape.id, id);
  if (id === SERVER_TOKEN.id)
    throw new Flaw([], "this name is kept for the server's own token; choose another");
  refuseRepeats(node);
  const { token, roles } = check(userSchema, expand(document.read(node), variables));
  const written = String(nodesAt(node, 'token').at(-1)?.value);
  const where = `${document.locate(node, ['token'])}: users.${id}.token`;
  return { id, roles, token, where, variables: holdersOf(token, written, variables) };
}

/** A config's `users`. Throws a `UsageError` that gives the line, and never quotes a token. */
export function readUsers(document: ConfigDocument, variables: Variables): User[] {
  const [node, again] = nodesAt(document.root, 'users');
  if (again) throw new UsageError(`${document.locate(again)}: users: is given twice; merge the two.`);
  if (node && node.type !== 'object')
    throw new UsageError(
      `${document.locate(node)}: users: must be an object that has each user under a name.`,
    );
  const users: User[] = [];
  for (const { key: id, value } of membersOf(node)) {
    try {
      if (users.some((other) => other.id === id)) throw new Flaw([], 'is given twice; keep one');
      const user = readUser(document, id, value, variables);
      const twin = users.find(({ token }) => token === user.token);
      if (twin) throw new Flaw(['token'], `is also the token of ${twin.id}; give each user their own`);
      users.push(user);
    } catch (error) {
      throw new UsageError(`${document.describe(value, `users.${id}`, error)}.`);
    }
  }
  return users;
}

const digestOf = (token: string) => createHash('sha256').update(token).digest();

/**
 * Knows each user by their token, in a time that does not depend on it. Undefined if there are no users. Throws a
 * `UsageError` if a user has one of `ownTokens`, which are the server's.
 */
export function authenticateUsers(
  users: readonly User[],
  ownTokens: readonly (string | undefined)[],
): AuthenticateCaller | undefined {
  const usurper = users.find(({ token }) => ownTokens.includes(token));
  if (usurper)
    throw new UsageError(`${usurper.where}: is one of the server's own tokens; give this user another.`);
  if (users.length === 0) return undefined;
  const known = users.map(({ id, roles, token }) => ({ caller: { id, roles }, digest: digestOf(token) }));
  return ({ token }) => {
    const given = digestOf(token);
    const [match] = known.filter(({ digest }) => timingSafeEqual(digest, given));
    return match?.caller ?? false;
  };
}
