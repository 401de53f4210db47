import { type Field, formRequestSchema } from './forms.js';
import { describeIssues } from './issues.js';
import { isRecord } from './values.js';

type Schema = Record<string, unknown>;

const FORMATS = new Set<unknown>(['email', 'uri', 'date', 'date-time']);

const branchesOf = (schema: Schema): Schema[] => {
  const branches = schema.oneOf ?? schema.anyOf;
  return Array.isArray(branches) ? branches.filter(isRecord) : [];
};

/** A form has no null: a nullable field is one that may be left empty. */
function withoutNull(schema: Schema): { schema: Schema; nullable: boolean } {
  if (Array.isArray(schema.type)) {
    const types = schema.type.filter((type) => type !== 'null');
    const type = types.length === 1 ? types[0] : types;
    return { schema: { ...schema, type }, nullable: types.length < schema.type.length };
  }
  const branches = branchesOf(schema);
  const rest = branches.filter(({ type }) => type !== 'null');
  if (rest.length === branches.length) return { schema, nullable: false };
  const inner = rest.length === 1 ? { anyOf: undefined, ...rest[0] } : { anyOf: rest };
  return { schema: { ...schema, oneOf: undefined, ...inner }, nullable: true };
}

/** Reads `enum` (with or without `enumNames`), `const`, and `oneOf` or `anyOf` of titled constants. */
function optionsOf(schema: Schema): unknown[] | undefined {
  if (Array.isArray(schema.enum)) {
    const names = Array.isArray(schema.enumNames) ? schema.enumNames : [];
    return schema.enum.flatMap((value, at) => (value === null ? [] : [{ value, label: names[at] ?? value }]));
  }
  const constants = typeof schema.const === 'string' ? [schema] : branchesOf(schema);
  if (constants.length === 0 || !constants.every((branch) => 'const' in branch)) return undefined;
  return constants.map((branch) => ({ value: branch.const, label: branch.title ?? branch.const }));
}

function boundsOf(schema: Schema): Schema {
  // A form's bounds are inclusive. For a fraction, the bound itself is the nearest thing it can say.
  const inward = schema.type === 'integer' ? 1 : 0;
  const { exclusiveMinimum: above, exclusiveMaximum: below } = schema;
  const minimum = typeof above === 'number' ? (inward ? Math.floor(above) + 1 : above) : schema.minimum;
  const maximum = typeof below === 'number' ? (inward ? Math.ceil(below) - 1 : below) : schema.maximum;
  return {
    minimum: minimum === Number.MIN_SAFE_INTEGER ? undefined : minimum,
    maximum: maximum === Number.MAX_SAFE_INTEGER ? undefined : maximum,
  };
}

function kindOf(schema: Schema): Schema | undefined {
  const { type, minLength, maxLength, minItems, maxItems, format, items } = schema;
  if (type === 'number' || type === 'integer') return { kind: type, ...boundsOf(schema) };
  if (type === 'boolean') return { kind: type };
  const options = optionsOf(type === 'array' && isRecord(items) ? items : schema);
  if (options)
    return { kind: type === 'array' ? 'multi_select' : 'single_select', options, minItems, maxItems };
  if (type === 'string')
    return { kind: type, minLength, maxLength, format: FORMATS.has(format) ? format : undefined };
  return undefined;
}

/** Turns the JSON Schema of a flat object into fields. Throws a `TypeError` naming a property that cannot be one. */
export function fieldsFromJsonSchema(root: Schema): Field[] {
  if (root.type !== undefined && root.type !== 'object')
    throw new TypeError("A form's schema must be an object.");
  const required = Array.isArray(root.required) ? root.required : [];
  const fields = Object.entries(isRecord(root.properties) ? root.properties : {}).map(([name, property]) => {
    const { schema, nullable } = withoutNull(isRecord(property) ? property : {});
    const kind = kindOf(schema);
    if (!kind) {
      throw new TypeError(
        `A form cannot show "${name}". Use a string, a number, a boolean, an enum of strings or a list of such an enum.`,
      );
    }
    const field = {
      ...kind,
      name,
      label: schema.title ?? name,
      description: schema.description,
      default: schema.default,
      required: required.includes(name) && !nullable,
    };
    return Object.fromEntries(
      Object.entries(field).filter(([, value]) => value !== undefined && value !== null),
    );
  });
  const form = formRequestSchema.safeParse({ message: '', fields });
  if (!form.success)
    throw new TypeError(`A form cannot show this schema: ${describeIssues(form.error.issues)}`);
  return form.data.fields ?? [];
}
