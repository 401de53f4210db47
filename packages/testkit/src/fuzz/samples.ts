import { checkValue, type Field, type FieldValue, isRecord } from '#protocol';
import type { Dice } from './dice.js';

const TEXTS = ['a', 'two words', '', 'naïve ✓', 'x'.repeat(40)];
const FORMATTED: Record<string, string> = {
  email: 'someone@example.invalid',
  uri: 'https://example.invalid/',
  date: '2031-12-24',
  'date-time': '2031-12-24T18:30:00Z',
  time: '18:30:00Z',
  hostname: 'example.invalid',
  ipv4: '192.0.2.1',
  ipv6: '2001:db8::1',
  uuid: '123e4567-e89b-42d3-a456-426614174000',
};

const numberOr = (value: unknown, fallback: number) => (typeof value === 'number' ? value : fallback);

function sampleNumber(least: unknown, most: unknown, dice: Dice): number {
  const low = Math.ceil(numberOr(least, -Infinity));
  const high = Math.floor(numberOr(most, Infinity));
  return low > high ? numberOr(least, 0) : Math.min(high, Math.max(low, dice.pick([0, 1, 2, 7, -1])));
}

function sampleText({ format, minLength, maxLength }: Record<string, unknown>, dice: Dice): string {
  if (typeof format === 'string' && Object.hasOwn(FORMATTED, format)) return FORMATTED[format] ?? '';
  return dice.pick(TEXTS).padEnd(numberOr(minLength, 0), 'x').slice(0, numberOr(maxLength, Infinity));
}

/** What a `$ref` within the same schema points to. */
function resolveRef(root: unknown, ref: string): unknown {
  const keys = ref.split('/').slice(1);
  return keys.reduce(
    (at, key) => (isRecord(at) ? at[key.replaceAll('~1', '/').replaceAll('~0', '~')] : undefined),
    root,
  );
}

/** A value that fits the common keywords of a JSON Schema. One that misses exercises the refusal instead. */
export function sampleOfSchema(schema: unknown, dice: Dice, depth = 0, root = schema): unknown {
  if (!isRecord(schema) || depth > 8) return null;
  const inner = (part: unknown) => sampleOfSchema(part, dice, depth + 1, root);
  if (typeof schema.$ref === 'string') return inner(resolveRef(root, schema.$ref));
  const listed = [schema.examples, schema.enum].find((list) => Array.isArray(list) && list.length > 0);
  const branches = schema.anyOf ?? schema.oneOf;
  if ('const' in schema) return schema.const;
  if (Array.isArray(listed)) return dice.pick(listed);
  if (Array.isArray(branches) && branches.length > 0) return inner(dice.pick(branches));
  switch (Array.isArray(schema.type) ? dice.pick(schema.type) : schema.type) {
    case 'string':
      return sampleText(schema, dice);
    case 'number':
    case 'integer':
      return sampleNumber(
        schema.minimum ?? numberOr(schema.exclusiveMinimum, -Infinity) + 1,
        schema.maximum ?? numberOr(schema.exclusiveMaximum, Infinity) - 1,
        dice,
      );
    case 'boolean':
      return dice.oneIn(2);
    case 'null':
      return null;
    case 'array': {
      if (Array.isArray(schema.prefixItems)) return schema.prefixItems.map(inner);
      const length = Math.min(
        numberOr(schema.minItems, 0) + dice.below(3),
        numberOr(schema.maxItems, Infinity),
      );
      return Array.from({ length }, () => inner(schema.items));
    }
    default: {
      const required = Array.isArray(schema.required) ? schema.required : [];
      const properties = Object.entries(isRecord(schema.properties) ? schema.properties : {});
      const present = properties.filter(([name]) => required.includes(name) || dice.oneIn(2));
      return Object.fromEntries(present.map(([name, property]) => [name, inner(property)]));
    }
  }
}

function sampleOfField(field: Field, dice: Dice): FieldValue {
  if (field.kind === 'string') return sampleText(field, dice);
  if (field.kind === 'boolean') return dice.oneIn(2);
  if (field.kind === 'single_select') return dice.pick(field.options).value;
  if (field.kind !== 'multi_select') return sampleNumber(field.minimum, field.maximum, dice);
  const count = Math.min((field.minItems ?? 0) + dice.below(2), field.maxItems ?? Infinity);
  return field.options.slice(0, count).map(({ value }) => value);
}

/** Values for a form, with its defaults filled in and some optional fields left empty; undefined if none was found that fits. */
export function sampleOfFields(fields: readonly Field[], dice: Dice): Record<string, FieldValue> | undefined {
  const values: Record<string, FieldValue> = {};
  for (const field of fields) {
    const sample = sampleOfField(field, dice);
    const value = (field.required || dice.oneIn(2)) && !checkValue(field, sample) ? sample : field.default;
    if (value !== undefined) values[field.name] = value;
    else if (field.required) return undefined;
  }
  return values;
}
