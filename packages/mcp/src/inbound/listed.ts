// One entry of a server's list of tools: what the host needs of it, and the rest as it was given.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { ANY_DEPTH, dropFlawedKeywords, isPattern, isRecord, type JsonSchema } from '#protocol';
import { canTravel } from '../meta.js';
import { withoutNulls } from './reading/tool-result.js';

const schema = z.record(z.string(), z.unknown());
const optional = <Value>(value: z.ZodType<Value>) => value.optional().catch(undefined);

/** Loose, since the SDK would refuse a whole page for one bad tool. The host judges each by itself. */
const entrySchema = z
  .object({
    name: z.string().catch(''),
    title: optional(z.string()),
    description: optional(z.string()),
    inputSchema: schema.catch({}),
    outputSchema: optional(schema),
    execution: optional(z.object({ taskSupport: optional(z.string()) })),
    annotations: optional(
      z.object({ readOnlyHint: optional(z.boolean()), idempotentHint: optional(z.boolean()) }),
    ),
  })
  .catch({ name: '', inputSchema: {} });

export type Listed = z.output<typeof entrySchema> & {
  /** Laid over what the host publishes, these give the entry back. Null stands for a field that it is not to have. */
  readonly asGiven: Record<string, unknown>;
};

/** Servers in other languages write patterns in their own dialects, which should not cost them the tool. */
const readable = (key: string, value: unknown) =>
  key === 'pattern' && typeof value === 'string' && !isPattern(value) ? undefined : value;

/** A schema that the host will take. It is the same object if nothing had to go. */
function mended(given: JsonSchema): JsonSchema {
  try {
    const copy: JsonSchema = JSON.parse(JSON.stringify(given, readable));
    dropFlawedKeywords(copy, ANY_DEPTH);
    return isDeepStrictEqual(copy, given) ? given : copy;
  } catch {
    // It is too deep to be copied, and the host will refuse it for that.
    return given;
  }
}

export function listedOf(entry: unknown, isModern: boolean): Listed {
  const read = entrySchema.parse(entry);
  const [input, output] = [mended(read.inputSchema), read.outputSchema && mended(read.outputSchema)];
  const { name, description, inputSchema, outputSchema, ...rest } = withoutNulls(
    isRecord(entry) ? entry : {},
  );
  // The host shows a title for want of a description.
  if (read.description === undefined && read.title !== undefined) rest.description = null;
  if (input !== read.inputSchema) rest.inputSchema = inputSchema;
  if (output !== read.outputSchema) rest.outputSchema = outputSchema;
  // From a 2025 server, a value that is no object is wrapped in one, which such a schema does not describe.
  if (output && output.type !== 'object' && !isModern) rest.outputSchema = null;
  const asGiven = Object.fromEntries(Object.entries(rest).filter(canTravel));
  return { ...read, inputSchema: input, outputSchema: output, asGiven };
}
