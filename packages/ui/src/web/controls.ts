// The input for each kind of field.
import { checkValue, type Field, type FieldValue, inert } from '#protocol';
import { readChoices, readTyped } from '../field-text.js';
import { h } from './dom.js';

interface Control {
  /** What carries the field's description and its invalid state. */
  readonly input: HTMLElement;
  read(): FieldValue | undefined;
  /** Shows as much of `value` as it can hold. Null empties it. */
  write(value: unknown): void;
  /** The text as it was typed, if it takes text. */
  typed?(): string;
}

type Of<Kind extends Field['kind']> = Extract<Field, { kind: Kind }>;

const INPUT_TYPES = { email: 'email', uri: 'url', date: 'date', 'date-time': 'text' };
const LONG_TEXT = 200;
const MOST_ROWS = 8;

/** Always a textarea, since an input joins pasted lines. While it holds one short line, Enter submits as in an input. */
function freeText(field: Of<'string'>): Control {
  const input = h('textarea', { name: field.name, autocomplete: 'off' });
  const least = (field.maxLength ?? 0) > LONG_TEXT ? 4 : 1;
  const fit = () => {
    input.rows = Math.max(least, input.value.split('\n', MOST_ROWS).length);
    input.ariaMultiLine = String(input.rows > 1);
  };
  input.addEventListener('input', fit);
  input.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || input.rows > 1) return;
    event.preventDefault();
    input.form?.requestSubmit();
  });
  // Left out, it would be given its default again.
  const ifEmpty = field.default !== undefined && !checkValue(field, '') ? '' : undefined;
  return {
    input,
    read: () => input.value || ifEmpty,
    typed: () => input.value,
    write(value) {
      input.value = String(value ?? '');
      fit();
    },
  };
}

/** A number is typed as text, since a browser's own input drops what it dislikes: "1,5" becomes 15. */
function oneLine(field: Of<'string' | 'number' | 'integer'>): Control {
  const { name, secret } = field;
  const type = field.kind === 'string' && field.format ? INPUT_TYPES[field.format] : 'text';
  // Browsers fill in a saved password despite `off`, and it would be one for this page.
  const input = h(
    'input',
    secret ? { name, type: 'password', autocomplete: 'new-password' } : { name, type, autocomplete: 'off' },
  );
  /** Pasted lines, which the input can show only joined. They cannot be edited, so an edit starts afresh. */
  let lines: string | undefined;
  const write = (value: unknown) => {
    const text = String(value ?? '');
    lines = /[\r\n]/.test(text) ? text : undefined;
    input.value = text.replace(/[\r\n]+/g, ' ');
  };
  const insert = (event: Event, text: string | null | undefined) => {
    if (lines !== undefined) write('');
    if (!text || !/[\r\n]/.test(text.trim())) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = input;
    write(value.slice(0, selectionStart ?? 0) + text + value.slice(selectionEnd ?? value.length));
    input.dispatchEvent(new Event('input', { bubbles: true }));
  };
  input.addEventListener('paste', (event) => insert(event, event.clipboardData?.getData('text')));
  input.addEventListener('drop', (event) => insert(event, event.dataTransfer?.getData('text')));
  input.addEventListener(
    'beforeinput',
    (event) => event.inputType === 'insertLineBreak' || insert(event, event.data),
  );
  const typed = () => lines ?? input.value;
  // A browser gives no text for a date that it cannot read, which must not pass for an empty field.
  return { input, write, typed, read: () => (input.validity.badInput ? '?' : readTyped(field, typed())) };
}

function checkbox({ name, required, default: preset }: Of<'boolean'>): Control {
  let touched = false;
  const input = h('input', { name, type: 'checkbox' });
  input.addEventListener('input', () => {
    touched = true;
  });
  return {
    input,
    read: () => (touched || required || preset !== undefined ? input.checked : undefined),
    write(value) {
      touched = typeof value === 'boolean';
      input.checked = value === true;
    },
  };
}

function select({ name, options, required, default: preset }: Of<'single_select'>): Control {
  const blank = preset === undefined ? [h('option', { value: '' }, required ? 'Choose…' : '(none)')] : [];
  const items = options.map(({ value, label }) => h('option', { value }, inert(label || value)));
  const input = h('select', { name }, ...blank, ...items);
  return {
    input,
    read: () => options[input.selectedIndex - blank.length]?.value,
    write(chosen) {
      input.selectedIndex = options.findIndex(({ value }) => value === chosen) + blank.length;
    },
  };
}

function checkboxes(field: Of<'multi_select'>): Control {
  const boxes = field.options.map(({ value, label }) => {
    const box = h('input', { type: 'checkbox', name: field.name, value });
    return { value, box, row: h('label', { className: 'choice' }, box, inert(label || value)) };
  });
  return {
    input: h('fieldset', { className: 'field' }, ...boxes.map(({ row }) => row)),
    read: () =>
      readChoices(
        field,
        boxes.flatMap(({ value, box }) => (box.checked ? value : [])),
      ),
    write(values) {
      const chosen = new Set(Array.isArray(values) ? values : []);
      for (const { value, box } of boxes) box.checked = chosen.has(value);
    },
  };
}

export function controlOf(field: Field): Control {
  if (field.kind === 'boolean') return checkbox(field);
  if (field.kind === 'single_select') return select(field);
  if (field.kind === 'multi_select') return checkboxes(field);
  return field.kind === 'string' && !field.format && !field.secret ? freeText(field) : oneLine(field);
}
