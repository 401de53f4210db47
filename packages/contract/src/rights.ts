// What a role lets a person do with the API. The server enforces it, and surfaces use it to offer only what will work.
import { type ApprovalTerms, type Caller, hasRight, whyNotApprover } from '#protocol';

export type Right = Parameters<typeof hasRight>[1];

/** Why this person has none of these rights, if they have none. An empty list asks for nothing. */
export function whyNotAllowed(person: Caller, needs: readonly Right[]): string | undefined {
  if (needs.length === 0 || needs.some((right) => hasRight(person, right))) return undefined;
  return `the role ${needs.join(' or ')} is needed, and ${person.id} does not have it`;
}

/** Why this person may neither allow nor deny a permission request, if they may not. */
export const whyNotDecider = (person: Caller, request: ApprovalTerms): string | undefined =>
  whyNotAllowed(person, ['approve']) ?? whyNotApprover(person, request);
