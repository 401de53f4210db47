import type { Field } from './fields.js';

const defined = (entries: object) =>
  Object.fromEntries(Object.entries(entries).filter(([, value]) => value !== undefined));

function typeOf(field: Field) {
  const choices =
    'options' in field && field.options.map(({ value, label }) => ({ const: value, title: label }));
  switch (field.kind) {
    case 'string':
      return {
        type: field.kind,
        minLength: field.minLength,
        maxLength: field.maxLength,
        format: field.format,
      };
    case 'number':
    case 'integer':
      return { type: field.kind, minimum: field.minimum, maximum: field.maximum };
    case 'boolean':
      return { type: field.kind };
    case 'single_select':
      return { type: 'string', ...(isPlain(field) ? { enum: valuesOf(field) } : { oneOf: choices }) };
    case 'multi_select': {
      const items = isPlain(field) ? { type: 'string', enum: valuesOf(field) } : { anyOf: choices };
      return { type: 'array', minItems: field.minItems, maxItems: field.maxItems, items };
    }
  }
}

type Select = Extract<Field, { options: unknown }>;
const isPlain = ({ options }: Select) => options.every(({ value, label }) => value === label);
const valuesOf = ({ options }: Select) => options.map(({ value }) => value);

/** Fields as the flat JSON Schema that MCP and ACP show as a form. */
export function jsonSchemaOfFields(fields: readonly Field[]) {
  const properties = fields.map((field) => {
    const { name, label: title, description } = field;
    return [name, defined({ ...typeOf(field), title, description, default: field.default })];
  });
  const required = fields.flatMap((field) => (field.required ? field.name : []));
  return { type: 'object' as const, properties: Object.fromEntries(properties), required };
}
