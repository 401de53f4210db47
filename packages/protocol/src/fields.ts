import * as z from 'zod';
import { metaSchema, optionalText, text } from './lean-schemas.js';

const count = z.int().nonnegative();
const common = {
  name: text.check(
    z.minLength(1),
    z.maxLength(256),
    z.refine((name) => name !== '__proto__', 'is reserved; choose another name'),
  ),
  label: text,
  required: z.boolean().default(false),
  description: optionalText,
  /** It is typed unseen, and only the tool gets the answer: whatever is stored or shown has a mask in its place. */
  secret: z.boolean().optional(),
};
const bounds = { minimum: z.number().optional(), maximum: z.number().optional() };
const options = z.array(z.object({ value: text, label: text })).min(1);

export const fieldSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('string'),
    ...common,
    default: optionalText,
    minLength: count.optional(),
    maxLength: count.optional(),
    format: z.enum(['email', 'uri', 'date', 'date-time']).optional(),
  }),
  z.object({ kind: z.literal('number'), ...common, default: z.number().optional(), ...bounds }),
  z.object({ kind: z.literal('integer'), ...common, default: z.number().optional(), ...bounds }),
  z.object({ kind: z.literal('boolean'), ...common, default: z.boolean().optional() }),
  z.object({ kind: z.literal('single_select'), ...common, default: optionalText, options, meta: metaSchema }),
  z.object({
    kind: z.literal('multi_select'),
    ...common,
    default: z.array(text).optional(),
    options,
    minItems: count.optional(),
    maxItems: count.optional(),
  }),
]);

/** One input of a form. */
export type Field = z.output<typeof fieldSchema>;
/** A field as a tool writes it: `required` may be left out. */
export type FieldInput = z.input<typeof fieldSchema>;

export const isSecret = (field: Field): boolean => field.secret === true;
