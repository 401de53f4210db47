import * as z from 'zod';
import { auditFilters } from '#protocol';

export const page = {
  before: z.coerce.number().int().default(Number.MAX_SAFE_INTEGER).describe('Where the last page ended'),
  limit: z.coerce.number().int().min(1).max(1_000).default(100),
};

/** Blank text would otherwise be read as 0. */
const amount = z
  .preprocess((text) => (typeof text === 'string' && text.trim() ? Number(text) : text), z.number().min(0))
  .optional();
const { sessionId, before: _before, limit: _limit, ...others } = auditFilters;

/** The filters of the audit trail, as a URL has them. */
export const auditQuerySchema = z.strictObject({
  sessionId,
  ...page,
  ...others,
  since: amount.describe('Milliseconds since the Unix epoch'),
  until: amount.describe('Milliseconds since the Unix epoch'),
  after: amount.describe('Only entries with a greater id, and these come oldest first'),
  brief: z.enum(['true', 'false']).optional().describe('Leaves out the arguments'),
});
