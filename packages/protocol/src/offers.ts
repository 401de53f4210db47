import * as z from 'zod';
import { check } from './check.js';
import { LONGEST_ID } from './ids.js';
import { describeIssues } from './issues.js';
import { metaSchema, optionalText, recordOf, text } from './lean-schemas.js';
import { flawOfSchema } from './schema-check.js';
import { isRecord } from './values.js';

export const idSchema = text.check(z.minLength(1), z.maxLength(LONGEST_ID));

/** No slash, since `provider/tool` is split at the first one. */
export const providerNameSchema = text.check(
  z.regex(
    /^[^/\p{C}\s](?:[^/\p{C}]{0,126}[^/\p{C}\s])?$/u,
    'must be 1 to 128 printable characters with no "/"',
  ),
);

const toolNameSchema = text.check(
  z.regex(
    /^[^\p{C}\s](?:[^\p{C}]{0,126}[^\p{C}\s])?$/u,
    'must be 1 to 128 printable characters, with no space at either end',
  ),
);

const jsonSchema = recordOf(z.unknown()).check(({ value, issues }) => {
  const flaw = flawOfSchema(value);
  if (flaw) issues.push({ code: 'custom', input: value, path: flaw.path, message: flaw.message });
});

export const toolDescriptorSchema = z.object({
  name: toolNameSchema,
  description: optionalText,
  inputSchema: jsonSchema.check(
    z.refine(
      ({ type }) => type === undefined || type === 'object',
      'must describe an object, since arguments are named',
    ),
  ),
  outputSchema: z.optional(jsonSchema),
  readOnly: z.boolean().optional(),
  idempotent: z.boolean().optional(),
  meta: metaSchema,
});

export const offerSchema = z.object({
  offerId: idSchema,
  version: z._default(idSchema, '0'),
  hostPathAccess: z.enum(['none', 'cwd']).default('none'),
  affinity: z.enum(['call', 'turn', 'session']).default('call'),
  /** Each is checked by itself with `checkTool`, so that one bad tool does not sink the rest. */
  tools: z.array(z.unknown()),
});

export const serviceDescriptorSchema = z.object({ serviceId: idSchema, version: idSchema });

export const refusedToolSchema = z.object({ name: text, reason: text });

/** A JSON Schema, as plain data. */
export type JsonSchema = Record<string, unknown>;
/** A tool as it is published. */
export type ToolDescriptor = z.output<typeof toolDescriptorSchema>;
/** Whether an offer's tools are told the caller's working directory. */
export type HostPathAccess = z.output<typeof offerSchema>['hostPathAccess'];
/** For how long a caller stays with one instance of a provider. */
export type Affinity = z.output<typeof offerSchema>['affinity'];
/** A tool that was not published, and why. */
export type RefusedTool = z.output<typeof refusedToolSchema>;

export function checkTool(tool: unknown): ToolDescriptor | RefusedTool {
  const checked = check(toolDescriptorSchema, tool);
  if (checked.success) return checked.data;
  const name = isRecord(tool) && typeof tool.name === 'string' ? tool.name.slice(0, 128) : '';
  return { name, reason: describeIssues(checked.error.issues) };
}
