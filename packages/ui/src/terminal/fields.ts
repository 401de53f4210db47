import type { Readable, Writable } from 'node:stream';
import { checkValue, type Field, type FieldValue, inert } from 'capbroker/protocol';

type Prompts = typeof import('@clack/prompts');

export interface Terminal {
  readonly prompts: Prompts;
  readonly io: { readonly input: Readable; readonly output: Writable; readonly signal: AbortSignal };
}

/** A value; undefined for a field left empty; a symbol if the person cancelled. */
type Entry = FieldValue | undefined | symbol;

function labelOf({ label, description, required, default: preset }: Field): string {
  const optional = required || preset !== undefined ? '' : ' (optional)';
  return inert(`${label}${optional}${description ? `: ${description}` : ''}`);
}

async function askTyped(field: Field, { prompts, io }: Terminal): Promise<Entry> {
  const shown = field.default === undefined ? undefined : inert(String(field.default));
  const read = (typed = '') => {
    if (field.kind === 'string') return typed === '' || typed === shown ? field.default : typed;
    return typed.trim() === '' ? field.default : Number(typed);
  };
  const typed = await prompts.text({
    ...io,
    message: labelOf(field),
    placeholder: shown,
    defaultValue: shown,
    validate(text) {
      const value = read(text);
      if (value === undefined) return field.required ? 'This is required.' : undefined;
      const problem = checkValue(field, value);
      return problem && inert(`This ${problem}.`);
    },
  });
  return typeof typed === 'symbol' ? typed : read(typed);
}

async function askChoices(
  field: Extract<Field, { kind: 'multi_select' }>,
  terminal: Terminal,
): Promise<Entry> {
  const { prompts, io } = terminal;
  const options = field.options.map(({ value, label }) => ({ value, label: inert(label) }));
  let initialValues = field.default;
  for (;;) {
    const chosen = await prompts.multiselect({
      ...io,
      message: labelOf(field),
      options,
      initialValues,
      required: false,
    });
    if (typeof chosen === 'symbol') return chosen;
    if (chosen.length === 0 && !field.required && field.default === undefined) return undefined;
    const problem = checkValue(field, chosen);
    if (!problem) return chosen;
    prompts.log.error(inert(`This ${problem}.`), io);
    initialValues = chosen;
  }
}

export async function askField(field: Field, terminal: Terminal): Promise<Entry> {
  const { prompts, io } = terminal;
  const message = labelOf(field);
  if (field.kind === 'multi_select') return askChoices(field, terminal);
  if (field.kind === 'boolean')
    return prompts.confirm({ ...io, message, initialValue: field.default ?? false });
  if (field.kind !== 'single_select') return askTyped(field, terminal);

  const options = field.options.map(({ label }, value) => ({ value, label: inert(label) }));
  if (!field.required && field.default === undefined) options.push({ value: -1, label: '(none)' });
  const initialValue = Math.max(
    0,
    field.options.findIndex(({ value }) => value === field.default),
  );
  const chosen = await prompts.select({ ...io, message, options, initialValue });
  return typeof chosen === 'symbol' ? chosen : field.options[chosen]?.value;
}
