import { inertLines, shorten } from '#display';

/** What is shown of a call. The host's `Call` fits, and so does a session's `PendingPermission`. */
export interface PermissionSubject {
  readonly provider: string;
  readonly tool: string;
  readonly args?: unknown;
  readonly sessionId?: string;
  /** Set if its rule names who may approve. A yes then lasts for this call alone. */
  readonly approvers?: readonly string[];
  readonly description?: string;
  readonly definition?: { readonly description?: string };
}

export const ALLOWS = {
  once: 'Allow once',
  session: 'Allow for this session',
  always: 'Always allow this tool',
};

/** What a tool says of itself. Empty if it says nothing. */
export const descriptionOf = (call: PermissionSubject): string =>
  inertLines(shorten(call.definition?.description ?? call.description ?? '', 600));
