import * as z from 'zod';
import { auditFilters } from '#protocol';

/** Blank text would otherwise be read as 0. */
const numeric = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((text) => (typeof text === 'string' && text.trim() ? Number(text) : text), schema);
const amount = numeric(z.number().min(0)).optional();

/** The filters of the audit trail, as a URL has them. */
export const auditQuerySchema = z.strictObject({
  ...auditFilters,
  since: amount.describe('Milliseconds since the Unix epoch'),
  until: amount.describe('Milliseconds since the Unix epoch'),
  before: amount.describe('Where the last page ended'),
  after: amount.describe('Only entries with a greater id, and these come oldest first'),
  limit: numeric(z.int().min(1).max(1_000)).default(100),
  brief: z.enum(['true', 'false']).optional().describe('Leaves out the arguments'),
});
