// The entries of the audit trail, and the filters that every way of reading it shares.
import * as z from 'zod';
import type { Ran } from './errors.js';
import { describeIssues } from './issues.js';
import { optionalText } from './lean-schemas.js';
import type { GrantScope } from './permissions.js';

export const DECIDERS = [
  'person',
  'connector',
  'grant',
  'rule',
  'policy',
  'mode',
  'default',
  'timeout',
  'nobody',
] as const;

/** How the call of an audit entry ended. */
export interface AuditOutcome {
  readonly at: number;
  readonly state: 'completed' | 'failed';
  readonly ran: Ran;
  /** The code of its error, if it failed. */
  readonly code?: string;
  /** Whether its result tells of a failure of the tool's own. */
  readonly isError?: boolean;
}

/** One decision to run a tool or not, or the revocation of a grant. */
export interface AuditEntry {
  readonly id: number;
  readonly at: number;
  /** Empty for a revocation. */
  readonly invocationId: string;
  readonly sessionId?: string;
  readonly callId?: string;
  readonly turnId?: string;
  readonly provider: string;
  readonly tool: string;
  readonly digest: string;
  /** The id of whoever asked for the call. */
  readonly caller?: string;
  /** Whole, with secrets masked. */
  readonly args?: unknown;
  /** Set in place of `args` if there was no room for them. */
  readonly argsDropped?: boolean;
  /** The rule that said to ask. */
  readonly rule?: string;
  /** Those whom that rule lets approve. */
  readonly approvers?: readonly string[];
  readonly decision: 'allow' | 'deny';
  /** `mode` is the session's `permissionMode`; `default` means that nothing had an opinion. */
  readonly by:
    | 'person'
    | 'connector'
    | 'grant'
    | 'rule'
    | 'policy'
    | 'mode'
    | 'default'
    | 'timeout'
    | 'nobody';
  /** Who answered, gave the grant, or revoked it. */
  readonly approver?: string;
  readonly surface?: string;
  readonly scope?: GrantScope;
  /** Whether the grant that it made, or that allowed it, is bound to the arguments. */
  readonly sameArgs?: boolean;
  /** The rule, the mode, or why there was no yes. */
  readonly reason?: string;
  /** The grant that allowed it. */
  readonly grantId?: string;
  /** Set if this is no call's entry, but the revocation of the grant that has this id. */
  readonly revoked?: string;
  /** Added once the call has ended. */
  readonly outcome?: AuditOutcome;
  /** Added if that outcome was unknown, once the provider has said what happened. */
  readonly reconciled?: AuditOutcome;
}

/** Which entries of the audit trail are wanted. An entry must match every filter that is given. */
export interface AuditQuery {
  readonly sessionId?: string;
  readonly callId?: string;
  readonly caller?: string;
  readonly approver?: string;
  /** Entries whose caller or approver has this id. */
  readonly person?: string;
  readonly provider?: string;
  /** A bare name, `provider/name` or `provider__name`. */
  readonly tool?: string;
  readonly decision?: AuditEntry['decision'];
  readonly by?: AuditEntry['by'];
  /** Entries made at this time or later, in milliseconds since the Unix epoch. */
  readonly since?: number;
  /** Entries made at this time or earlier. */
  readonly until?: number;
  /** Only entries with a smaller `id`. */
  readonly before?: number;
  /** Only entries with a greater `id`, and these come oldest first. */
  readonly after?: number;
  /** Default: 100. */
  readonly limit?: number;
}

const count = z.custom<number>(
  (value) => typeof value === 'number' && value >= 0,
  'must be a number, 0 or more',
);
const amount = count.optional();

export const auditFilters = {
  sessionId: optionalText,
  callId: optionalText,
  caller: optionalText,
  approver: optionalText,
  person: optionalText,
  provider: optionalText,
  tool: optionalText,
  decision: z.enum(['allow', 'deny']).optional(),
  by: z.enum(DECIDERS).optional(),
  since: amount,
  until: amount,
  before: amount,
  after: amount,
  limit: amount,
};

export const KNOWN_FILTERS = `The filters are ${Object.keys(auditFilters).join(', ')}.`;

/** Throws a `TypeError` for a filter that is unknown or has a bad value, since to pass over it would give too much. */
export function checkAuditQuery(given: unknown): AuditQuery {
  const { data, error } = z.strictObject(auditFilters).safeParse(given);
  if (data) return data;
  throw new TypeError(`The audit query is not valid: ${describeIssues(error.issues)}. ${KNOWN_FILTERS}`);
}

/** `limit` is for whoever gathers the matches. */
export function matchesAudit(entry: AuditEntry, query: AuditQuery): boolean {
  const { id, at, provider, tool } = entry;
  const { person, since = at, until = at, before = Infinity, after = -1 } = query;
  return (
    (['sessionId', 'callId', 'caller', 'approver', 'provider', 'decision', 'by'] as const).every(
      (name) => (query[name] ?? entry[name]) === entry[name],
    ) &&
    (person === undefined || person === entry.caller || person === entry.approver) &&
    [tool, `${provider}/${tool}`, `${provider}__${tool}`].includes(query.tool ?? tool) &&
    at >= since &&
    at <= until &&
    id < before &&
    id > after
  );
}
