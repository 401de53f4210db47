import { inertLines, shorten } from '#display';
import type { GrantScope } from '#protocol';

/** What is shown of a call. The host's `Call` fits, and so does a session's `PendingPermission`. */
export interface PermissionSubject {
  readonly provider: string;
  readonly tool: string;
  readonly args?: unknown;
  readonly sessionId?: string;
  /** Set if its rule names who may approve. A yes then lasts for this call alone. */
  readonly approvers?: readonly string[];
  /** Who asked for the call. */
  readonly caller?: string | { readonly id: string };
  /** The rule or the mode that asks. */
  readonly reason?: string;
  readonly description?: string;
  readonly definition?: { readonly description?: string };
}

type Terms = Pick<PermissionSubject, 'reason' | 'approvers'>;

/** A call with what a host tells its handler beside it. */
export const withTerms = <Call extends PermissionSubject>(
  call: Call,
  { reason, approvers }: Terms,
): Call => ({
  ...call,
  ...(reason !== undefined && { reason }),
  ...(approvers && { approvers }),
});

/** Those of `scopes` that a yes to this call can have. */
export const scopesFor = (
  { approvers, sessionId }: PermissionSubject,
  scopes: readonly GrantScope[],
): GrantScope[] => (approvers ? ['once'] : scopes.filter((scope) => scope !== 'session' || sessionId));

export const ALLOWS = {
  once: 'Allow once',
  session: 'Allow for this session',
  always: 'Always allow this tool',
};

/** What a tool says of itself. Empty if it says nothing. */
export const descriptionOf = (call: PermissionSubject): string =>
  inertLines(shorten(call.definition?.description ?? call.description ?? '', 600));
