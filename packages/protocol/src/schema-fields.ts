import { check } from './check.js';
import type { Field } from './fields.js';
import { formRequestSchema } from './forms.js';
import { describeIssues } from './issues.js';
import { isMarked } from './marks.js';
import { isRecord } from './values.js';

type Schema = Record<string, unknown>;

/** All that is read of a definition. It is copied for each reference, so the copy must not grow with it. */
const KEYWORDS = [
  'type',
  'title',
  'description',
  'default',
  'format',
  'secret',
  'writeOnly',
  'const',
  'enum',
  'enumNames',
  'oneOf',
  'anyOf',
  'items',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
];
const FORMATS = new Set<unknown>(['email', 'uri', 'date', 'date-time']);

/** Follows one `$ref` into the root's definitions, where zod and pydantic put named enums. */
function resolved(schema: unknown, root: Schema): Schema {
  if (!isRecord(schema)) return {};
  const [, section = '', name = ''] = /^#\/(\$defs|definitions)\/(.+)$/.exec(String(schema.$ref)) ?? [];
  const definitions = root[section];
  const target = isRecord(definitions) ? definitions[name] : undefined;
  if (!isRecord(target)) return schema;
  const known = KEYWORDS.filter((keyword) => keyword in target).map((keyword) => [keyword, target[keyword]]);
  return { ...Object.fromEntries(known), ...schema };
}

function branchesOf(schema: Schema, root: Schema): Schema[] {
  const branches = schema.oneOf ?? schema.anyOf;
  return Array.isArray(branches) ? branches.map((branch) => resolved(branch, root)) : [];
}

/** A form has no null: a nullable field is one that may be left empty. */
function withoutNull(given: Schema, root: Schema): { schema: Schema; nullable: boolean } {
  const types = [given.type].flat();
  const others = types.filter((type) => type !== 'null');
  const branches = branchesOf(given, root);
  const rest = branches.filter((branch) => branch.type !== 'null' && branch.const !== null);
  // A sole branch is the field itself, unless it is a constant: then its title belongs to the choice.
  const [first] = rest;
  const sole = first && rest.length === 1 && !('const' in first) ? first : undefined;
  const type = sole?.type ?? (others.length === 1 ? others[0] : others);
  const schema: Schema = {
    ...sole,
    ...given,
    type,
    oneOf: undefined,
    anyOf: sole ? (sole.oneOf ?? sole.anyOf) : rest,
  };
  const listsNull = Array.isArray(schema.enum) && schema.enum.includes(null);
  return { schema, nullable: listsNull || others.length < types.length || rest.length < branches.length };
}

/** Reads `enum` (with or without `enumNames`) and `const`. */
function choicesOf(schema: Schema): unknown[] | undefined {
  if (Array.isArray(schema.enum)) {
    const names = Array.isArray(schema.enumNames) ? schema.enumNames : [];
    return schema.enum.flatMap((value, at) => (value === null ? [] : [{ value, label: names[at] ?? value }]));
  }
  return typeof schema.const === 'string'
    ? [{ value: schema.const, label: schema.title ?? schema.const }]
    : undefined;
}

/** The schema's own choices, or those of its `oneOf` or `anyOf` if every branch has some. */
function optionsOf(schema: Schema, root: Schema): unknown[] | undefined {
  const own = choicesOf(schema);
  if (own) return own;
  const uses = new Map<unknown, number>();
  const choices = branchesOf(schema, root).map((branch) => {
    const count = Array.isArray(branch.enum) ? (uses.get(branch.enum) ?? 0) + 1 : 0;
    uses.set(branch.enum, count);
    // A second use of one enum already has the field refused for its repeats. More would only multiply them.
    return count > 2 ? [] : choicesOf(branch);
  });
  return choices.length > 0 && choices.every(Boolean) ? choices.flat() : undefined;
}

function tighter(pick: (one: number, other: number) => number, bound: number, other: unknown): number {
  return typeof other === 'number' ? pick(bound, other) : bound;
}

function boundsOf(schema: Schema): Schema {
  // A form's bounds are inclusive. For a fraction, the bound itself is the nearest thing it can say.
  const inward = schema.type === 'integer' ? 1 : 0;
  const { exclusiveMinimum: above, exclusiveMaximum: below } = schema;
  const minimum =
    typeof above === 'number'
      ? tighter(Math.max, inward ? Math.floor(above) + 1 : above, schema.minimum)
      : schema.minimum;
  const maximum =
    typeof below === 'number'
      ? tighter(Math.min, inward ? Math.ceil(below) - 1 : below, schema.maximum)
      : schema.maximum;
  return {
    minimum: minimum === Number.MIN_SAFE_INTEGER ? undefined : minimum,
    maximum: maximum === Number.MAX_SAFE_INTEGER ? undefined : maximum,
  };
}

function kindOf(schema: Schema, root: Schema): Schema | undefined {
  const { type, minLength, maxLength, minItems, maxItems, format, items } = schema;
  if (type === 'number' || type === 'integer') return { kind: type, ...boundsOf(schema) };
  if (type === 'boolean') return { kind: type };
  const options = optionsOf(type === 'array' ? resolved(items, root) : schema, root);
  if (options)
    return { kind: type === 'array' ? 'multi_select' : 'single_select', options, minItems, maxItems };
  if (type === 'string')
    return { kind: type, minLength, maxLength, format: FORMATS.has(format) ? format : undefined };
  return undefined;
}

/** Turns the JSON Schema of a flat object into fields. Throws a `TypeError` naming a property that cannot be one. */
export function fieldsFromJsonSchema(root: Schema, isSecret = isMarked): Field[] {
  if (root.type !== undefined && root.type !== 'object')
    throw new TypeError("A form's schema must be an object.");
  const required = new Set(Array.isArray(root.required) ? root.required : []);
  const fields = Object.entries(isRecord(root.properties) ? root.properties : {}).map(([name, property]) => {
    const { schema, nullable } = withoutNull(resolved(property, root), root);
    const kind = kindOf(schema, root);
    if (!kind) {
      throw new TypeError(
        `A form cannot show "${name}". Use a string, a number, a boolean, an enum of strings or a list of such an enum.`,
      );
    }
    const parts = [schema, resolved(schema.items, root), ...branchesOf(schema, root)];
    const field = {
      ...kind,
      secret: parts.some(isSecret) || undefined,
      name,
      label: schema.title ?? name,
      description: schema.description,
      default: schema.default,
      required: required.has(name) && !nullable,
    };
    return Object.fromEntries(
      Object.entries(field).filter(([, value]) => value !== undefined && value !== null),
    );
  });
  const form = check(formRequestSchema, { message: '', fields });
  if (!form.success)
    throw new TypeError(`A form cannot show this schema: ${describeIssues(form.error.issues)}`);
  return form.data.fields ?? [];
}
