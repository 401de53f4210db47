import { inertLines, shorten } from '#display';
import { type Field, type FieldValue, inert } from '#protocol';
import { complaintAbout, rulesOf } from '../field-text.js';
import { controlOf } from './controls.js';
import { h } from './dom.js';

let nextId = 0;

/** What is sent for this field while it is empty, if that is not nothing. */
function noticeOf({ default: preset, secret }: Field): string {
  if (preset === undefined) return '';
  return `Left empty, this takes its default${secret ? '.' : `: ${inert(shorten(String(preset), 200))}`}`;
}

function viewOf(field: Field) {
  const id = `field-${nextId++}`;
  const { input, read, write, typed = read } = controlOf(field);
  const mustFill = field.required && field.kind !== 'boolean';
  const title = [
    inert(field.label || field.name),
    mustFill && h('span', { className: 'needed', ariaHidden: 'true' }, ' required'),
  ];
  const notes = [inertLines(field.description ?? ''), rulesOf(field)].filter(Boolean).join(' · ');
  const note = notes !== '' && h('p', { className: 'note', id: `${id}-note` }, notes);
  const problem = h('p', { className: 'problem', id: `${id}-problem` });
  const notice = h('p', { className: 'note notice', role: 'status' });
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
    node = h('div', { className: 'field' }, ...parts, note, field.default !== undefined && notice, problem);
  }
  const check = () => {
    problem.textContent = complaintAbout(field, read()) ?? '';
    input.ariaInvalid = problem.textContent ? 'true' : null;
    return !problem.textContent;
  };
  const refresh = () => {
    notice.textContent = read() === undefined ? noticeOf(field) : '';
    // A complaint goes as soon as it is mended, but none comes while the person is still typing.
    if (problem.textContent) check();
  };
  // A password input shows nothing, so a default in it could not be told from what was typed.
  const preset = input.matches('[type=password]') ? undefined : field.default;
  const fill = (value: unknown = preset) => {
    write(value);
    refresh();
  };
  node.addEventListener('input', refresh);
  fill();
  return {
    field,
    node,
    read,
    typed,
    fill,
    check,
    focus: () => (input.querySelector('input') ?? input).focus(),
  };
}

/** The inputs for these fields. `collect` gives their values, or shows what is wrong and gives nothing. */
export function fieldsView(fields: readonly Field[]) {
  const views = fields.map(viewOf);
  const open = views.filter(({ field }) => !field.secret);
  const values = (): Record<string, FieldValue> =>
    Object.fromEntries(
      views.map(({ field, read }) => [field.name, read()]).filter(([, value]) => value !== undefined),
    );
  return {
    nodes: views.map(({ node }) => node),
    values,
    /** What has been entered, valid or not, without secrets. `fill` takes it back. */
    draft: (): Record<string, unknown> =>
      Object.fromEntries(open.map(({ field, typed }) => [field.name, typed()])),
    /** Sets each field that is not secret to its value in `given`, or else to its default. */
    fill(given: Record<string, unknown>) {
      for (const { field, fill } of open)
        fill(Object.hasOwn(given, field.name) ? given[field.name] : undefined);
    },
    /** Empties the inputs of secret fields. */
    forget() {
      for (const { node, fill } of views) if (node.querySelector('[type=password]')) fill();
    },
    collect() {
      const [firstWrong] = views.filter(({ check }) => !check());
      firstWrong?.focus();
      return firstWrong ? undefined : values();
    },
  };
}
