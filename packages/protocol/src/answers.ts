import * as z from 'zod';
import { checkValue } from './field-values.js';
import type { Field } from './fields.js';
import { type Issue, MOST_ISSUES } from './issues.js';
import { recordOf, text } from './lean-schemas.js';
import { isRecord } from './values.js';

const valueSchema = z.union([text, z.number(), z.boolean(), z.array(text)]);

export const answerSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('accept'), values: recordOf(valueSchema) }),
  // An unknown reason is dropped, so that a newer host can add more.
  z.object({ action: z.literal('decline'), reason: z.literal('unattended').optional().catch(undefined) }),
  z.object({ action: z.literal('cancel'), reason: z.literal('timed_out').optional().catch(undefined) }),
]);

/** What a field of a form can hold. */
export type FieldValue = z.output<typeof valueSchema>;
type Refusal = Exclude<z.output<typeof answerSchema>, { action: 'accept' }>;

/** What a person said. `reason` is set when it was not a person: nobody was there, or the form expired. */
export type Answer<Values = Record<string, FieldValue>> = { action: 'accept'; values: Values } | Refusal;

/** An answer as a handler gives it: values that have a default or are optional may be left out. */
export type AnswerInput =
  { action: 'accept'; values?: Readonly<Record<string, FieldValue | null | undefined>> } | Refusal;

type CheckedAnswer = { readonly answer: Answer } | { readonly issues: readonly Issue[] };

const isFieldValue = (value: unknown): value is FieldValue =>
  typeof value !== 'object' || Array.isArray(value);

/** Fills the defaults and checks the values. What it returns shares nothing with `given`. */
export function checkAnswer(fields: readonly Field[], given: unknown): CheckedAnswer {
  if (!isRecord(given) || given.action !== 'accept') {
    const refusal = answerSchema.safeParse(given);
    return refusal.success
      ? { answer: refusal.data }
      : {
          issues: [
            {
              message:
                "an answer is { action: 'accept', values }, { action: 'decline' } or { action: 'cancel' }",
            },
          ],
        };
  }
  const entered = given.values ?? {};
  if (!isRecord(entered)) return { issues: [{ path: ['values'], message: 'must be an object' }] };

  const issues: Issue[] = [];
  const values: Record<string, FieldValue> = {};
  for (const field of fields) {
    const value = (Object.hasOwn(entered, field.name) ? entered[field.name] : undefined) ?? field.default;
    if (value === undefined) {
      if (field.required) issues.push({ path: [field.name], message: 'is required' });
      continue;
    }
    const message = checkValue(field, value);
    if (message) issues.push({ path: [field.name], message });
    else if (isFieldValue(value)) values[field.name] = Array.isArray(value) ? [...value] : value;
  }
  for (const name of Object.keys(entered)) {
    if (issues.length >= MOST_ISSUES) break;
    if (Object.hasOwn(values, name) || entered[name] === undefined) continue;
    if (!fields.some((field) => field.name === name)) {
      issues.push({ path: [name], message: 'is not a field of this form' });
    }
  }
  return issues.length > 0 ? { issues } : { answer: { action: 'accept', values } };
}
