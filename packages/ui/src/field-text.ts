// What a surface says about a field, and how it reads what is typed.
import { checkValue, type Field, type FieldValue, inert } from '#protocol';
import { isDecimal, isExact } from './exact-numbers.js';

const FORMAT_HINTS = {
  email: 'an email address',
  uri: 'a full URI',
  date: 'a date, as YYYY-MM-DD',
  'date-time': 'a date and time, as YYYY-MM-DDThh:mm:ssZ',
};

function range(least: number | undefined, most: number | undefined): string | undefined {
  if (least === undefined) return most === undefined ? undefined : `at most ${most}`;
  if (most === undefined) return `at least ${least}`;
  return least === most ? `exactly ${least}` : `${least} to ${most}`;
}

/** What a field will take, so that a person need not find out by being refused. Empty if anything will do. */
export function rulesOf(field: Field): string {
  const list = (...rules: (string | undefined)[]) => rules.filter(Boolean).join(', ');
  if (field.kind === 'string') {
    const length = range(field.minLength || undefined, field.maxLength);
    return list(field.format && FORMAT_HINTS[field.format], length && `${length} characters`);
  }
  if (field.kind === 'multi_select') {
    const count = range(field.minItems || undefined, field.maxItems);
    return list(count && `choose ${count}`);
  }
  if (field.kind === 'boolean' || field.kind === 'single_select') return '';
  return list(field.kind === 'integer' ? 'a whole number' : 'a number', range(field.minimum, field.maximum));
}

/** The value that `typed` stands for: none if it is empty, and the text itself if it is not an exact number. */
export function readTyped(field: Field, typed: string): FieldValue | undefined {
  if (field.kind === 'string' && !field.format) return typed || undefined;
  const text = typed.trim();
  return field.kind !== 'string' && isExact(text) ? Number(text) : text || undefined;
}

/** The value that these choices stand for. Choosing nothing leaves an optional field out, unless that brings back its default. */
export function readChoices(field: Field, chosen: string[]): FieldValue | undefined {
  return chosen.length === 0 && !field.required && field.default === undefined ? undefined : chosen;
}

/** Why `value` will not do for this field, as a sentence. */
export function complaintAbout(field: Field, value: FieldValue | undefined): string | undefined {
  if (value === undefined)
    return field.required && field.default === undefined ? 'This is required.' : undefined;
  if ((field.kind === 'number' || field.kind === 'integer') && typeof value === 'string' && isDecimal(value))
    return 'This number cannot be sent exactly as it is written. Use at most 15 digits.';
  const problem = checkValue(field, value);
  return problem && inert(`This ${problem}.`);
}
