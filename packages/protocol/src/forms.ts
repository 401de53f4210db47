import * as z from 'zod';
import { check, listOf } from './check.js';
import { checkValue } from './field-values.js';
import { type Field, fieldSchema } from './fields.js';
import { MOST_ISSUES } from './issues.js';
import { text } from './lean-schemas.js';

function rangeOf(field: Field): [least: number | undefined, most: number | undefined] {
  if (field.kind === 'string') return [field.minLength, field.maxLength];
  if (field.kind === 'multi_select')
    return [field.minItems, Math.min(field.maxItems ?? Infinity, field.options.length)];
  if (field.kind === 'number') return [field.minimum, field.maximum];
  if (field.kind === 'integer') return [Math.ceil(field.minimum ?? -Infinity), field.maximum];
  return [undefined, undefined];
}

/** What would leave a person unable to answer this field. */
function flawOf(field: Field): string | undefined {
  const [least = -Infinity, most = Infinity] = rangeOf(field);
  if (least > most) return 'has bounds that no value can meet';
  if ('options' in field && new Set(field.options.map(({ value }) => value)).size < field.options.length) {
    return 'has two options with the same value';
  }
  const problem = field.default === undefined ? undefined : checkValue(field, field.default);
  return problem && `has a default that ${problem}`;
}

const fieldsSchema = listOf(fieldSchema).check(({ value: fields, issues }) => {
  const names = new Set<string>();
  fields.forEach((field, at) => {
    if (issues.length > MOST_ISSUES) return;
    const flaw = names.has(field.name) ? 'is the name of two fields' : flawOf(field);
    if (flaw) issues.push({ code: 'custom', input: field, path: [at], message: `"${field.name}" ${flaw}` });
    names.add(field.name);
  });
});

/** A form as a provider sends it. With a `url` it is a step done in a browser, and has no fields. */
export const formRequestSchema = z
  .object({
    message: text,
    requester: z.object({ name: text }).optional(),
    fields: fieldsSchema.optional(),
    // Surfaces turn this into a link, so schemes that run code or read files are refused.
    url: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).optional(),
  })
  .refine((form) => form.url === undefined || !form.fields?.length, 'a form has fields or a url, not both');

export const parseFormRequest = (value: unknown) => check(formRequestSchema, value);

/** A form as a provider sends it, before the host stamps its `requester`. */
export type FormRequest = z.output<typeof formRequestSchema>;

/** Who is asking. The host writes all of it, so a provider cannot pose as another. */
export interface Requester {
  /** The name to show. */
  readonly name: string;
  readonly provider: string;
  readonly tool: string;
}

/** A form as a person is shown it. With no fields and no `url` it is a plain confirmation. */
export interface Form {
  readonly message: string;
  readonly requester: Requester;
  readonly fields: readonly Field[];
  /** A page to visit instead of fields to fill. Show all of it, and open it only when the person agrees. */
  readonly url?: string;
}
