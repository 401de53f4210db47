import { inert, isRecord, type JsonSchema, MASK, marksOfSchema, masked } from '#protocol';
import { h } from '../../web/dom.js';
import { loadDraft, saveDraft } from '../../web/drafts.js';
import { fieldsView } from '../../web/fields.js';
import { SlipGuard } from '../../web/slips.js';
import {
  type Arguments,
  blanksOf,
  fieldsOf,
  jsonOf,
  namesLost,
  namesMasked,
  parseArguments,
  secretFieldsOf,
  without,
} from '../argument-values.js';
import { skeletonOf } from '../skeleton.js';

interface Start {
  /** Names the tool. What is typed is kept under it. */
  readonly key?: string;
  /** The arguments of a call to repeat. */
  readonly initial?: unknown;
}

const pretty = (value: unknown) => JSON.stringify(value, null, 2);
const listed = (names: string[]) => inert(names.map((name) => `"${name}"`).join(', '));

/** The arguments that have no input for a secret, as fields or as JSON. A switch that would lose any is refused. */
function argumentsEditor(schema: JsonSchema, skeleton: Arguments) {
  const fields = fieldsOf(schema)?.filter(({ secret }) => !secret);
  const blanks = blanksOf(schema, fields ?? []);
  const view = fieldsView(fields ?? []);
  const json = h('textarea', {
    id: 'arguments',
    rows: 8,
    spellcheck: false,
    className: 'code',
    value: pretty(skeleton),
  });
  const asJson = h(
    'div',
    { className: 'field' },
    h('label', { htmlFor: json.id }, 'Arguments as JSON'),
    json,
  );
  const none = fieldsOf(schema)?.length === 0 && h('p', { className: 'note' }, 'It lists no arguments.');
  const asFields = h('div', { className: 'cf' }, ...view.nodes, none);
  const node = h('div');
  const toggle = fields && h('button', { type: 'button' });
  const isJson = () => node.contains(asJson);
  const fieldsAsJson = () => jsonOf({ ...blanks, ...view.values() }, fields ?? []);
  const show = (wantsJson: boolean) => {
    node.replaceChildren(wantsJson || !fields ? asJson : asFields);
    if (toggle) toggle.textContent = wantsJson ? 'Edit as a form' : 'Edit as JSON';
  };
  show(false);

  /** Says why not, if the fields cannot hold what the JSON does. */
  function toFields(): string | undefined {
    if (json.value !== fieldsAsJson()) {
      const args = parseArguments(json.value);
      if (typeof args === 'string') return args;
      view.fill(args);
      const lost = namesLost(args, { ...blanks, ...view.values() });
      if (lost.length > 0)
        return `The form cannot hold ${listed(lost)} as written, so the arguments stay as JSON.`;
    }
    show(false);
    return undefined;
  }

  return {
    node,
    toggle,
    json,
    isJson,
    draft: view.draft,
    switchOver(): string | undefined {
      if (isJson()) return toFields();
      json.value = fieldsAsJson();
      show(true);
      return undefined;
    },
    restore(draft: Arguments) {
      if (isRecord(draft.fields)) view.fill(draft.fields);
      if (typeof draft.json === 'string') json.value = draft.json;
      show(draft.isJson === true);
    },
    start(args: Arguments) {
      json.value = pretty(args);
      show(true);
      if (fields) toFields();
    },
    /** The arguments, or what is wrong with the JSON. A field shows its own complaint, and then there is neither. */
    collect(): Arguments | string | undefined {
      if (isJson()) return parseArguments(json.value);
      const values = view.collect();
      return values && { ...blanks, ...values };
    },
  };
}

/** A tool's arguments, as a form where its schema is flat enough for one, and always as JSON. */
export function argumentsForm(
  schema: JsonSchema,
  call: (args: object) => Promise<void>,
  { key, initial }: Start = {},
): HTMLFormElement {
  const marks = marksOfSchema(schema);
  const secretFields = secretFieldsOf(schema);
  const secrets = fieldsView(secretFields);
  const editor = argumentsEditor(schema, without(skeletonOf(schema), secretFields));
  const problem = h('p', { className: 'problem', role: 'alert' });
  const submit = h('button', { type: 'submit', className: 'primary' }, 'Call');
  const repeated = isRecord(initial) ? initial : undefined;
  const hidden = namesMasked(repeated ?? {});
  const form = h(
    'form',
    { className: 'cf', noValidate: true },
    hidden.length > 0 &&
      h('p', { className: 'note' }, `Secrets are not kept, so give ${listed(hidden)} again.`),
    editor.node,
    ...secrets.nodes,
    problem,
    h('div', { className: 'actions' }, submit, editor.toggle),
  );
  const guard = new SlipGuard(form, [submit]);

  /** Where the schema has secrets, they cannot be found in JSON that does not parse, so none of that is given. */
  const jsonWithoutSecrets = () => {
    if (!marks) return editor.json.value;
    const args = parseArguments(editor.json.value);
    if (typeof args === 'string') return undefined;
    const shown = masked(args, marks);
    return shown === args ? editor.json.value : pretty(shown);
  };
  const draftKey = key === undefined ? undefined : `arguments:${key}`;
  const found = draftKey === undefined ? undefined : loadDraft(draftKey);
  // A call to repeat replaces the draft, unless the draft is an edit of that very call.
  const from = repeated ? JSON.stringify(repeated) : found?.from;
  const save = () => {
    if (draftKey === undefined) return;
    const json = jsonWithoutSecrets() ?? loadDraft(draftKey)?.json;
    saveDraft(draftKey, { from, isJson: editor.isJson(), json, fields: editor.draft() });
  };
  if (found && found.from === from) editor.restore(found);
  else if (repeated) {
    editor.start(without(repeated, secretFields));
    save();
  }

  form.addEventListener('input', save);
  editor.toggle?.addEventListener('click', () => {
    problem.textContent = editor.switchOver() ?? '';
    save();
  });
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === 'true') return;
    const unseen = secrets.collect();
    const seen = editor.collect();
    problem.textContent = typeof seen === 'string' ? seen : '';
    if (!isRecord(seen) || !unseen) return;
    const args = { ...blanksOf(schema, secretFields), ...seen, ...unseen };
    const stillMasked = marks || String(from).includes(MASK) ? namesMasked(args) : [];
    if (stillMasked.length > 0) {
      problem.textContent = `${MASK} stands for a secret that was not kept. Give it again in ${listed(stillMasked)}.`;
      return;
    }
    form.ariaBusy = 'true';
    guard.hold();
    secrets.forget();
    editor.json.value = jsonWithoutSecrets() ?? '';
    await call(args).finally(() => {
      form.ariaBusy = 'false';
    });
  };
  return form;
}
