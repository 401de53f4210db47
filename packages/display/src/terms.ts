import { inert } from '#protocol';

/** What is known of why a call waits for permission. */
export interface Terms {
  readonly caller?: string | { readonly id: string };
  readonly approvers?: readonly string[];
  readonly reason?: string;
}

/** Who asked, why permission is needed and who may give it: an inert line for each that is known. */
export const termsOf = ({ caller, approvers, reason }: Terms): string[] =>
  [
    caller && `Asked by ${typeof caller === 'string' ? caller : caller.id}`,
    reason && `Why it asks: ${reason}`,
    approvers && `Needs the approval of ${approvers.join(' or ')}`,
  ].flatMap((line) => (line ? inert(line) : []));
