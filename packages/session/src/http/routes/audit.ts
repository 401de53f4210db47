import { auditQuerySchema } from '#contract';
import { check, describeIssues, KNOWN_FILTERS } from '#protocol';
import { Refusal } from '../../refusal.js';
import type { AuditTable } from '../../store/audit-table.js';
import type { Http } from '../endpoint.js';

/** A page of the audit trail. With `seenBy`, it has only that person's entries. Large arguments stay in the store. */
export function auditPage({ req }: Http, audit: AuditTable, seenBy: string | undefined) {
  // A filter that is given twice stays a list, and so is refused.
  const given = Object.entries(req.queries()).map(([name, all]) => [name, all.length === 1 ? all[0] : all]);
  const checked = check(auditQuerySchema, Object.fromEntries(given));
  if (!checked.success)
    throw new Refusal(
      'invalid_request',
      `The query is not valid: ${describeIssues(checked.error.issues)}. ${KNOWN_FILTERS}`,
    );
  const { brief, ...query } = checked.data;
  const entries = audit.search(query, seenBy);
  return { entries: brief === 'true' ? entries.map(({ args: _, ...entry }) => entry) : entries };
}
