import * as z from 'zod';
import { metaSchema, optionalText, text } from './lean-schemas.js';

export const bytesSchema = z.custom<Uint8Array>((value) => value instanceof Uint8Array, 'must be bytes');

// Blocks keep fields we do not know, such as MCP's `annotations` and `_meta`.
const contentBlockSchema = z.discriminatedUnion('type', [
  z.looseObject({ type: z.literal('text'), text: text }),
  z.looseObject({ type: z.literal('image'), data: bytesSchema, mimeType: text }),
  z.looseObject({ type: z.literal('audio'), data: bytesSchema, mimeType: text }),
  z.looseObject({
    type: z.literal('blob'),
    data: bytesSchema,
    mimeType: optionalText,
    name: optionalText,
  }),
  z.looseObject({
    type: z.literal('resource_link'),
    uri: text,
    name: text,
    description: optionalText,
    mimeType: optionalText,
  }),
  z.looseObject({
    type: z.literal('resource'),
    resource: z.looseObject({
      uri: text,
      mimeType: optionalText,
      text: optionalText,
      blob: bytesSchema.optional(),
    }),
  }),
]);

export const resultSchema = z.object({
  content: z.array(contentBlockSchema),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().optional(),
  meta: metaSchema,
});

/** One piece of a result: MCP's content blocks, with binary data as bytes, plus `blob` for any other bytes. */
export type ContentBlock = z.output<typeof contentBlockSchema>;
/** What a call resolves with. `isError` marks the tool's own report of a failure. */
export type ToolResult = z.output<typeof resultSchema>;
