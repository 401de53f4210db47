// Who may do what. The host, the session server and the surfaces all decide it with these.
import * as z from 'zod';
import { text } from './lean-schemas.js';

/** A person or a program that is known by name. */
export interface Caller {
  readonly id: string;
  /** `call`, `approve` and `admin` give rights. Any other is only a name for rules. */
  readonly roles?: readonly string[];
}

const nameSchema = text.check(z.regex(/^\P{C}{1,256}$/u, 'must be 1 to 256 printable characters'));

export const rolesSchema = z.array(nameSchema, 'must be a list of names').readonly();
export const callerSchema = z.object({ id: nameSchema, roles: rolesSchema.optional() });

/** Whoever holds a server's own token. No user may have this id. */
export const SERVER_TOKEN: Caller = Object.freeze({ id: 'server-token', roles: Object.freeze(['admin']) });

export const hasRight = (
  { roles = [] }: Pick<Caller, 'roles'>,
  right: 'call' | 'approve' | 'admin',
): boolean => roles.includes(right) || roles.includes('admin');

/** Who asked for a call, and whom its rule names to decide on it. */
export interface ApprovalTerms {
  readonly caller?: string | undefined;
  readonly approvers?: readonly string[] | undefined;
}

/** Why this person's yes would not count, if it would not. Where a rule names no approvers, anyone's does. */
export function whyNotApprover(
  person: Partial<Caller>,
  { caller, approvers }: ApprovalTerms,
): string | undefined {
  if (!approvers) return undefined;
  const { id, roles = [] } = person;
  const needed = `this call needs the approval of ${approvers.join(' or ')}`;
  if (id === undefined) return `${needed}, and the answer names no approver`;
  if (id === caller) return `${needed}, and ${id} may not approve their own call`;
  const isNamed = approvers.some((name) => name === id || roles.includes(name));
  return isNamed || hasRight(person, 'admin') ? undefined : `${needed}, which ${id} is not`;
}
