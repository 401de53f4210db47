import { inertLines, shorten } from '#display';
import { type Field, type FieldValue, inert } from '#protocol';
import { complaintAbout, readChoices, readTyped, rulesOf } from '../field-text.js';
import type { Choice, Dialog, Question } from './dialog.js';

/** Undefined leaves the field out, or to its default. */
type Entry = FieldValue | undefined;

const SKIPPED = '(skipped)';
const YES_OR_NO: Choice<Entry>[] = [
  { value: true, label: 'Yes', key: 'y' },
  { value: false, label: 'No', key: 'n' },
];

const line = (text: string) => inert(shorten(text, 300));
const mayBeLeftOut = (field: Field) => !field.required && field.default === undefined;

function questionOf(field: Field): Question {
  const notes = [inertLines(shorten(field.description ?? '', 1_000)), rulesOf(field)].filter(Boolean);
  return { title: `${line(field.label || field.name)}${mayBeLeftOut(field) ? ' (optional)' : ''}`, notes };
}

async function askTyped(dialog: Dialog, field: Field, before: Entry): Promise<Entry> {
  const { title, notes = [] } = questionOf(field);
  const preset =
    field.default === undefined || field.secret ? undefined : line(String(field.default)) || '(empty)';
  const presetNote = preset
    ? `Left empty, it takes its default: ${preset}`
    : 'Left empty, it takes its default.';
  const typed = await dialog.type(
    { title, notes: field.default === undefined ? notes : [...notes, presetNote] },
    // What cannot be seen cannot be edited, so it is typed afresh.
    {
      typed: field.secret ? '' : String(before ?? ''),
      ifEmpty: preset ?? (field.default === undefined ? SKIPPED : '(its default)'),
      unseen: field.secret,
    },
    (text) => complaintAbout(field, readTyped(field, text)),
  );
  return readTyped(field, typed);
}

/** Asks until the value is one that the field takes. `before` is what the person gave last time. */
export async function askField(dialog: Dialog, field: Field, before: Entry): Promise<Entry> {
  if (field.kind !== 'boolean' && !('options' in field)) return askTyped(dialog, field, before);
  const initial = before ?? field.default;
  const skip = mayBeLeftOut(field) ? [{ value: undefined, label: SKIPPED }] : [];
  if (field.kind === 'boolean')
    return dialog.choose(
      questionOf(field),
      [...skip, ...YES_OR_NO],
      initial ?? (field.required ? false : undefined),
    );

  const choices = field.options.map(({ value, label }) => ({ value, label: line(label || value) }));
  if (field.kind === 'single_select')
    return dialog.choose<Entry>(questionOf(field), [...skip, ...choices], initial);
  const chosen = await dialog.chooseMany(
    questionOf(field),
    choices,
    Array.isArray(initial) ? initial : [],
    (values) => complaintAbout(field, readChoices(field, values)),
  );
  return readChoices(field, chosen);
}
