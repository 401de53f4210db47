import * as z from 'zod';
import type { Field } from './fields.js';

const formats = {
  email: { schema: z.email({ pattern: z.regexes.unicodeEmail }), like: 'an email address' },
  uri: { schema: z.url(), like: 'a full URI, such as https://example.com' },
  date: { schema: z.iso.date(), like: 'a date, such as 2031-12-24' },
  'date-time': {
    schema: z.iso.datetime({ offset: true }),
    like: 'a date and time, such as 2031-12-24T18:30:00Z',
  },
};

function outside(size: number, least: number | undefined, most: number | undefined): string | undefined {
  if (least !== undefined && size < least) return `at least ${least}`;
  if (most !== undefined && size > most) return `at most ${most}`;
  return undefined;
}

function checkString(field: Extract<Field, { kind: 'string' }>, value: string): string | undefined {
  if (field.minLength !== undefined || field.maxLength !== undefined) {
    // Counted in code points, as JSON Schema and most other languages do.
    const bound = outside([...value].length, field.minLength, field.maxLength);
    if (bound) return `must have ${bound} characters`;
  }
  const format = field.format && formats[field.format];
  return format && !format.schema.safeParse(value).success ? `must be ${format.like}` : undefined;
}

function checkChoices(
  field: Extract<Field, { options: unknown }>,
  chosen: readonly unknown[],
): string | undefined {
  const offered = new Set<unknown>(field.options.map(({ value }) => value));
  for (const choice of chosen) {
    if (!offered.has(choice)) return `must be among: ${[...offered].slice(0, 20).join(', ')}`;
  }
  return new Set(chosen).size < chosen.length ? 'must not repeat a choice' : undefined;
}

/** What is wrong with `value` for this field, as a phrase that follows its name; undefined if nothing is. */
export function checkValue(field: Field, value: unknown): string | undefined {
  switch (field.kind) {
    case 'string':
      return typeof value === 'string' ? checkString(field, value) : 'must be text';
    case 'number':
    case 'integer': {
      if (typeof value !== 'number' || !Number.isFinite(value)) return 'must be a number';
      if (field.kind === 'integer' && !Number.isSafeInteger(value)) return 'must be a whole number';
      const bound = outside(value, field.minimum, field.maximum);
      return bound && `must be ${bound}`;
    }
    case 'boolean':
      return typeof value === 'boolean' ? undefined : 'must be true or false';
    case 'single_select':
      return checkChoices(field, [value]);
    case 'multi_select': {
      if (!Array.isArray(value)) return 'must be a list of choices';
      const bound = outside(value.length, field.minItems, field.maxItems);
      return checkChoices(field, value) ?? (bound && `must have ${bound} chosen`);
    }
  }
}
