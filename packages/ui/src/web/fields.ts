import { inertLines } from '#display';
import { type Field, type FieldValue, inert } from '#protocol';
import { complaintAbout, readChoices, readTyped, rulesOf } from '../field-text.js';
import { h } from './dom.js';

interface Control {
  /** What carries the field's description and its invalid state. */
  readonly input: HTMLElement;
  read(): FieldValue | undefined;
}

type Of<Kind extends Field['kind']> = Extract<Field, { kind: Kind }>;

const INPUT_TYPES = { email: 'email', uri: 'url', date: 'date', 'date-time': 'text' };
const LONG_TEXT = 200;
let nextId = 0;

function typed(field: Of<'string' | 'number' | 'integer'>): Control {
  const { name } = field;
  if (field.secret) {
    // Browsers fill in a saved password despite `off`, and it would be one for this page.
    const input = h('input', { name, type: 'password', autocomplete: 'new-password' });
    return { input, read: () => readTyped(field, input.value) };
  }
  const value = String(field.default ?? '');
  if (
    field.kind === 'string' &&
    !field.format &&
    (value.includes('\n') || (field.maxLength ?? 0) > LONG_TEXT)
  ) {
    const input = h('textarea', { name, value, rows: 4 });
    return { input, read: () => readTyped(field, input.value) };
  }
  const type = field.kind === 'string' ? field.format && INPUT_TYPES[field.format] : 'number';
  const input = h('input', {
    name,
    type,
    value,
    step: field.kind === 'number' ? 'any' : undefined,
    autocomplete: 'off',
  });
  // A browser gives no text for a number or a date that it cannot read, which must not pass for an empty field.
  return { input, read: () => (input.validity.badInput ? '?' : readTyped(field, input.value)) };
}

function checkbox({ name, required, default: preset }: Of<'boolean'>): Control {
  let touched = false;
  const input = h('input', { name, type: 'checkbox', checked: preset === true });
  input.addEventListener('change', () => {
    touched = true;
  });
  return { input, read: () => (touched || required || preset !== undefined ? input.checked : undefined) };
}

function select({ name, options, required, default: preset }: Of<'single_select'>): Control {
  const blank = preset === undefined ? [h('option', { value: '' }, required ? 'Choose…' : '(none)')] : [];
  const items = options.map(({ value, label }) =>
    h('option', { value, selected: value === preset }, inert(label || value)),
  );
  const input = h('select', { name }, ...blank, ...items);
  return { input, read: () => options[input.selectedIndex - blank.length]?.value };
}

function checkboxes(field: Of<'multi_select'>): Control {
  const boxes = field.options.map(({ value, label }) => {
    const box = h('input', {
      type: 'checkbox',
      name: field.name,
      value,
      checked: field.default?.includes(value),
    });
    return { value, box, row: h('label', { className: 'choice' }, box, inert(label || value)) };
  });
  return {
    input: h('fieldset', { className: 'field' }, ...boxes.map(({ row }) => row)),
    read: () =>
      readChoices(
        field,
        boxes.flatMap(({ value, box }) => (box.checked ? value : [])),
      ),
  };
}

function controlOf(field: Field): Control {
  if (field.kind === 'boolean') return checkbox(field);
  if (field.kind === 'single_select') return select(field);
  return field.kind === 'multi_select' ? checkboxes(field) : typed(field);
}

function viewOf(field: Field) {
  const id = `field-${nextId++}`;
  const { input, read } = controlOf(field);
  const mustFill = field.required && field.kind !== 'boolean';
  const title = [
    inert(field.label || field.name),
    mustFill && h('span', { className: 'needed', ariaHidden: 'true' }, ' required'),
  ];
  const notes = [inertLines(field.description ?? ''), rulesOf(field)].filter(Boolean).join(' · ');
  const note = notes !== '' && h('p', { className: 'note', id: `${id}-note` }, notes);
  const problem = h('p', { className: 'problem', id: `${id}-problem` });
  input.id = id;
  input.setAttribute('aria-describedby', note ? `${note.id} ${problem.id}` : problem.id);

  let node = input;
  if (field.kind === 'multi_select') {
    input.prepend(h('legend', {}, ...title));
    input.append(note || '', problem);
  } else {
    if (mustFill) input.ariaRequired = 'true';
    const parts =
      field.kind === 'boolean'
        ? [h('label', { className: 'choice' }, input, ...title)]
        : [h('label', { htmlFor: id }, ...title), input];
    node = h('div', { className: 'field' }, ...parts, note, problem);
  }
  const check = () => {
    problem.textContent = complaintAbout(field, read()) ?? '';
    input.ariaInvalid = problem.textContent ? 'true' : null;
    return !problem.textContent;
  };
  // A complaint goes as soon as it is mended, but none comes while the person is still typing.
  node.addEventListener('input', () => problem.textContent && check());
  return {
    name: field.name,
    node,
    read,
    check,
    focus: () => (input.querySelector('input') ?? input).focus(),
  };
}

/** The inputs for these fields. `collect` gives their values, or shows what is wrong and gives nothing. */
export function fieldsView(fields: readonly Field[]) {
  const views = fields.map(viewOf);
  const values = (): Record<string, FieldValue> =>
    Object.fromEntries(
      views.map(({ name, read }) => [name, read()]).filter(([, value]) => value !== undefined),
    );
  return {
    nodes: views.map(({ node }) => node),
    values,
    /** Empties the inputs of secret fields. */
    forget() {
      for (const { node } of views)
        for (const input of node.querySelectorAll<HTMLInputElement>('input[type=password]')) input.value = '';
    },
    collect() {
      const [firstWrong] = views.filter(({ check }) => !check());
      firstWrong?.focus();
      return firstWrong ? undefined : values();
    },
  };
}
