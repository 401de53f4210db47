import {
  type Field,
  fieldsFromJsonSchema,
  isRecord,
  type JsonSchema,
  jsonFaultOf,
  marksOfSchema,
  masked,
} from '#protocol';
import { h } from '../../web/dom.js';
import { fieldsView } from '../../web/fields.js';

function fieldsOf(schema: JsonSchema): Field[] | undefined {
  try {
    return fieldsFromJsonSchema(schema);
  } catch {
    return undefined;
  }
}

/** The secret arguments that an input can take, even if others of the schema need JSON. */
function secretFieldsOf(schema: JsonSchema): Field[] {
  return Object.entries(isRecord(schema.properties) ? schema.properties : {})
    .flatMap(([name, property]) => fieldsOf({ ...schema, properties: { [name]: property } }) ?? [])
    .filter(({ secret }) => secret);
}

/** Something to start from: the required properties, each with an empty value of its type. */
function skeletonOf({ properties, required }: JsonSchema, apart: readonly Field[]): object {
  const blanks: Record<string, unknown> = {
    string: '',
    number: 0,
    integer: 0,
    boolean: false,
    array: [],
    object: {},
  };
  const all = Object.entries(isRecord(properties) ? properties : {});
  const needed = all.filter(
    ([name]) =>
      Array.isArray(required) && required.includes(name) && !apart.some((field) => field.name === name),
  );
  return Object.fromEntries(
    needed.map(([name, one]) => [
      name,
      (isRecord(one) ? (one.default ?? blanks[String(one.type)]) : null) ?? null,
    ]),
  );
}

/** A tool's arguments, as a form where its schema is flat enough for one, and always as JSON. */
export function argumentsForm(
  schema: JsonSchema,
  call: (args: object) => Promise<void>,
  { initial }: { readonly key?: string; readonly initial?: unknown } = {},
): HTMLFormElement {
  const fields = fieldsOf(schema);
  const secretFields = secretFieldsOf(schema);
  const view = fieldsView(fields?.filter(({ secret }) => !secret) ?? []);
  const secrets = fieldsView(secretFields);
  const json = h('textarea', {
    id: 'arguments',
    rows: 8,
    spellcheck: false,
    className: 'code',
    value: JSON.stringify(initial ?? skeletonOf(schema, secretFields), null, 2),
  });
  const problem = h('p', { className: 'problem', role: 'alert' });
  const asJson = h(
    'div',
    { className: 'field' },
    h('label', { htmlFor: json.id }, 'Arguments as JSON'),
    json,
    problem,
  );
  const asFields = h(
    'div',
    { className: 'cf' },
    ...view.nodes,
    fields?.length === 0 && h('p', { className: 'note' }, 'It lists no arguments.'),
  );
  const toggle = h('button', { type: 'button' }, 'Edit as JSON');
  const form = h(
    'form',
    { className: 'cf', noValidate: true },
    fields ? asFields : asJson,
    ...secrets.nodes,
    h(
      'div',
      { className: 'actions' },
      h('button', { type: 'submit', className: 'primary' }, 'Call'),
      fields && toggle,
    ),
  );

  toggle.onclick = () => {
    const toJson = asFields.isConnected;
    if (toJson) json.value = JSON.stringify(view.values(), null, 2);
    form.firstElementChild?.replaceWith(toJson ? asJson : asFields);
    toggle.textContent = toJson ? 'Edit as a form' : 'Edit as JSON';
  };
  const readJson = () => {
    try {
      const args: unknown = JSON.parse(json.value);
      problem.textContent = isRecord(args) ? '' : 'The arguments must be one JSON object.';
      return isRecord(args) ? args : undefined;
    } catch (error) {
      problem.textContent = `This is not JSON: ${jsonFaultOf(error)}`;
      return undefined;
    }
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    const unseen = secrets.collect();
    const args = asFields.isConnected ? view.collect() : readJson();
    if (!args || !unseen || form.ariaBusy === 'true') return;
    form.ariaBusy = 'true';
    secrets.forget();
    const shown = masked(args, marksOfSchema(schema));
    if (shown !== args) json.value = JSON.stringify(shown, null, 2);
    await call({ ...args, ...unseen });
    form.ariaBusy = 'false';
  };
  return form;
}
