import {
  type Answer,
  describeIssues,
  type Field,
  type FormRequest,
  fieldsFromJsonSchema,
  parseFormRequest,
} from '#protocol';
import { jsonSchemaOf, type TypedSchema } from './schema.js';
import type { Ask, AskOptions, FieldsForm, SchemaForm, UrlForm } from './tool.js';

type Put = (request: FormRequest, signal: AbortSignal | undefined) => Promise<Answer>;

const fieldsBySchema = new WeakMap<TypedSchema, Field[]>();

function fieldsOf(schema: TypedSchema, masksSecrets: boolean): Field[] {
  // A host that cannot mask has always been asked forms with `writeOnly` and `password`. Only `secret` forbids that.
  if (!masksSecrets)
    return fieldsFromJsonSchema(jsonSchemaOf(schema, 'input'), ({ secret }) => secret === true);
  const fields = fieldsBySchema.get(schema) ?? fieldsFromJsonSchema(jsonSchemaOf(schema, 'input'));
  fieldsBySchema.set(schema, fields);
  return fields;
}

async function askBySchema<Values>(
  put: Put,
  { message, schema }: SchemaForm<Values>,
  masksSecrets: boolean,
  signal?: AbortSignal,
) {
  const fields = fieldsOf(schema, masksSecrets);
  const answer = await askByFields(put, { message, fields }, signal);
  if (answer.action !== 'accept') return answer;
  // The host has checked all that a form can express. Refinements and transforms exist only here.
  let checked = await schema['~standard'].validate(answer.values);
  if (checked.issues) {
    // A nullable field that was left empty is absent from the answer, and its schema wants the null.
    const faulty = new Set(
      checked.issues.map(({ path }) => (typeof path?.[0] === 'object' ? path[0].key : path?.[0])),
    );
    const nulls = Object.fromEntries(
      fields.filter(({ name }) => faulty.has(name)).map(({ name }) => [name, null]),
    );
    const retried = await schema['~standard'].validate({ ...nulls, ...answer.values });
    if (!retried.issues) checked = retried;
  }
  if (checked.issues)
    throw new TypeError(`The answer does not fit the form's schema: ${describeIssues(checked.issues)}`);
  return { action: answer.action, values: checked.value };
}

function askByFields(put: Put, form: FieldsForm | UrlForm, signal?: AbortSignal): Promise<Answer> {
  const checked = parseFormRequest(form);
  if (checked.success) return put(checked.data, signal);
  return Promise.reject(new TypeError(`The form is not valid: ${describeIssues(checked.error.issues)}`));
}

/** Makes `ctx.ask` out of a function that puts one checked form to the host. */
export function createAsk(put: Put, masksSecrets: boolean): Ask {
  function ask<Values>(form: SchemaForm<Values>, options?: AskOptions): Promise<Answer<Values>>;
  function ask(form: FieldsForm | UrlForm, options?: AskOptions): Promise<Answer>;
  function ask(
    form: SchemaForm<unknown> | FieldsForm | UrlForm,
    options?: AskOptions,
  ): Promise<Answer<unknown>> {
    const bySchema = typeof form === 'object' && form !== null && 'schema' in form;
    const answer = bySchema
      ? askBySchema(put, form, masksSecrets, options?.signal)
      : askByFields(put, form, options?.signal);
    // A tool may be busy awaiting something else when this is rejected; that must not crash the process.
    answer.catch(() => {});
    return answer;
  }
  return ask;
}
