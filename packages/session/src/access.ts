// What is whose. Pure.
import { whyNotDecider } from '#contract';
import {
  type ApprovalTerms,
  type Caller,
  type Grant,
  hasRight,
  type PermissionMode,
  SERVER_TOKEN,
} from '#protocol';
import { Refusal } from './refusal.js';

export const isAdmin = (person: Caller): boolean => hasRight(person, 'admin');

/** The owner of the sessions that this person makes. One with no owner is for admins alone. */
export const asOwner = ({ id }: Caller): string | undefined => (id === SERVER_TOKEN.id ? undefined : id);

export const mayUse = (person: Caller, session: { readonly owner?: string } | undefined): boolean =>
  isAdmin(person) || (session?.owner === person.id && hasRight(person, 'call'));

export const maySeeRequest = (person: Caller, request: ApprovalTerms, isInOwnSession: boolean): boolean =>
  isInOwnSession || whyNotDecider(person, request) === undefined;

/** A grant that covers everyone belongs only to whoever gave it. */
export const mayManageGrant = ({ id }: Caller, grant: Grant, isInOwnSession: boolean): boolean =>
  isInOwnSession || grant.approver === id || grant.caller === id;

/** Neither of `ask` and `read_only` is the stricter: one lets a write run, and the other lets a read run unasked. */
export const loosens = (from: PermissionMode, to: PermissionMode): boolean =>
  from !== to && from !== 'allow' && (from !== 'default' || to === 'allow');

export function requireAdmin(person: Caller, to: string): void {
  if (!isAdmin(person))
    throw new Refusal('forbidden', `Only an admin may ${to}, and ${person.id} is not one.`);
}
