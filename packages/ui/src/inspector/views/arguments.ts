import type { ToolRecord } from '#contract';
import { inert, isRecord, type JsonSchema, MASK } from '#protocol';
import { h } from '../../web/dom.js';
import { loadDraft, saveDraft } from '../../web/drafts.js';
import { fieldsView } from '../../web/fields.js';
import { SlipGuard } from '../../web/slips.js';
import {
  type Arguments,
  blanksOf,
  fieldsOf,
  jsonOf,
  marksOf,
  maskedBy,
  namesLost,
  namesMasked,
  parseArguments,
  secretFieldsOf,
  without,
  withSecrets,
} from '../argument-values.js';
import { skeletonOf } from '../skeleton.js';

interface Start {
  /** Names the tool. What is typed is kept under it. */
  readonly key: string;
  /** The arguments of a call to repeat. They take the place of what was typed. */
  readonly repeated?: Arguments;
  /** Told of each press of Call, before the arguments are checked. */
  onAttempt(): void;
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
  { inputSchema, secretArgs = [] }: Pick<ToolRecord, 'inputSchema' | 'secretArgs'>,
  call: (args: object) => Promise<void>,
  { key, repeated, onAttempt }: Start,
): HTMLFormElement {
  const schema = withSecrets(inputSchema, secretArgs);
  const marks = marksOf(inputSchema, secretArgs);
  const secretFields = secretFieldsOf(schema);
  const secrets = fieldsView(secretFields);
  const editor = argumentsEditor(schema, without(skeletonOf(schema), secretFields));
  const problem = h('p', { className: 'problem', role: 'alert' });
  const submit = h('button', { type: 'submit', className: 'primary' }, 'Call');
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

  /** Secrets cannot be found in JSON that does not parse, so for a tool that has any, none of that is given. */
  const withoutSecrets = (json: string) => {
    if (marks.length === 0) return json;
    const args = parseArguments(json);
    if (typeof args === 'string') return undefined;
    const shown = maskedBy(args, marks);
    return shown === args ? json : pretty(shown);
  };
  const draftKey = `arguments:${key}`;
  const found = repeated ? undefined : loadDraft(draftKey);
  /** Whether a mask stands for a secret even where nothing is marked, as it does once a mark has been dropped. */
  const hasMasks = hidden.length > 0 || found?.hasMasks === true;
  let keptJson: string | undefined;
  const save = () => {
    keptJson = withoutSecrets(editor.json.value) ?? keptJson;
    const fields = maskedBy(editor.draft(), marks);
    saveDraft(draftKey, { hasMasks, isJson: editor.isJson(), json: keptJson, fields });
  };
  if (repeated) editor.start(without(repeated, secretFields));
  else if (found) editor.restore(found);
  // A draft is saved again too, since more may be secret than when it was typed.
  if (repeated ?? found) save();

  form.addEventListener('input', save);
  editor.toggle?.addEventListener('click', () => {
    problem.textContent = editor.switchOver() ?? '';
    save();
  });
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === 'true') return;
    onAttempt();
    const unseen = secrets.collect();
    const seen = editor.collect();
    problem.textContent = typeof seen === 'string' ? seen : '';
    if (!isRecord(seen) || !unseen) return;
    const args = { ...blanksOf(schema, secretFields), ...seen, ...unseen };
    const stillMasked = marks.length > 0 || hasMasks ? namesMasked(args) : [];
    if (stillMasked.length > 0) {
      problem.textContent = `${MASK} stands for a secret that was not kept. Give it again in ${listed(stillMasked)}.`;
      return;
    }
    form.ariaBusy = 'true';
    guard.hold();
    secrets.forget();
    editor.json.value = withoutSecrets(editor.json.value) ?? '';
    await call(args).finally(() => {
      form.ariaBusy = 'false';
    });
  };
  return form;
}
