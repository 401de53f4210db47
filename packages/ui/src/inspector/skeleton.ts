// The least value that a JSON Schema takes, for a person to start from. Pure.
import { isRecord, type JsonSchema } from '#protocol';

/** A schema is a stranger's, and may ask for a value that is endless or huge. */
const [MOST_STEPS, MOST_DEPTH, MOST_ITEMS, MOST_CHARACTERS] = [5_000, 24, 100, 1_000];

const FORMATS = new Map([
  ['email', 'name@example.com'],
  ['idn-email', 'name@example.com'],
  ['uri', 'https://example.com'],
  ['url', 'https://example.com'],
  ['iri', 'https://example.com'],
  ['date', '2030-01-01'],
  ['time', '00:00:00Z'],
  ['date-time', '2030-01-01T00:00:00Z'],
  ['duration', 'P1D'],
  ['hostname', 'example.com'],
  ['ipv4', '192.0.2.1'],
  ['ipv6', '2001:db8::1'],
  ['uuid', '00000000-0000-4000-8000-000000000000'],
]);

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const recordOf = (value: unknown) => (isRecord(value) ? value : {});
const numberOr = (value: unknown, otherwise: number) => (typeof value === 'number' ? value : otherwise);

/** A schema that asks what both do, as far as a skeleton needs. */
function both(one: JsonSchema, other: JsonSchema): JsonSchema {
  const [some, more] = [recordOf(one.properties), recordOf(other.properties)];
  const shared = Object.keys(more).filter((name) => Object.hasOwn(some, name));
  const joined = Object.fromEntries(shared.map((name) => [name, { allOf: [some[name], more[name]] }]));
  const required = [...new Set([...listOf(one.required), ...listOf(other.required)])];
  return { ...one, ...other, properties: { ...some, ...more, ...joined }, required };
}

/** The `nth` number that fits, counting away from zero or from the bound nearest to it. */
function numberFor(schema: JsonSchema, isWhole: boolean, nth: number): number {
  const [above, below] = [
    numberOr(schema.exclusiveMinimum, -Infinity),
    numberOr(schema.exclusiveMaximum, Infinity),
  ];
  const least = Math.max(numberOr(schema.minimum, -Infinity), above);
  const most = Math.min(numberOr(schema.maximum, Infinity), below);
  const step = numberOr(schema.multipleOf, 1);
  const nearest = Math.round(Math.min(Math.max(0, least), most) / step);
  const tries = Array.from(
    { length: 2 * (nth + 10) },
    (_, at) => (nearest + (at % 2 ? (at + 1) / 2 : -at / 2)) * step,
  );
  const fitting = tries.filter(
    (one) => one >= least && one <= most && one > above && one < below && (!isWhole || Number.isInteger(one)),
  );
  return fitting[nth] ?? (least + most) / 2;
}

function textFor({ format, minLength }: JsonSchema, nth: number): string {
  const length = Math.min(numberOr(minLength, 0), MOST_CHARACTERS);
  return FORMATS.get(String(format)) ?? (nth === 0 ? '' : String(nth)).padStart(length, 'x');
}

function typeOf(schema: JsonSchema): unknown {
  const types = [schema.type ?? []].flat();
  if (types.length > 0) return types.find((type) => type !== 'null') ?? 'null';
  if (listOf(schema.required).length > 0) return 'object';
  return schema.items ? 'array' : undefined;
}

/** Only what is required, with defaults and examples where there are some. A `pattern` is never run, so it may not be met. */
export function skeletonOf(root: JsonSchema): Record<string, unknown> {
  let steps = 0;
  const follow = (ref: string) =>
    ref
      .split('/')
      .slice(1)
      .reduce<unknown>((at, step) => Object(at)[step.replaceAll('~1', '/').replaceAll('~0', '~')], root);

  /** Undefined if the schema leads back to one on its `path`, so that a union can try another branch. */
  function valueFor(given: unknown, path: readonly unknown[], nth = 0): unknown {
    if (++steps > MOST_STEPS || path.length > MOST_DEPTH) return undefined;
    const { $ref, allOf, anyOf, oneOf, ...schema } = recordOf(given);
    const within = (other: JsonSchema, mark?: string) => valueFor(other, [...path, mark], nth);
    if (typeof $ref === 'string') {
      const rest = { ...recordOf(given), $ref: undefined };
      const target = recordOf(follow($ref));
      return path.includes($ref) ? undefined : within({ ...rest, allOf: [target, ...listOf(allOf)] }, $ref);
    }
    if (listOf(allOf).length > 0)
      return within(
        listOf(allOf)
          .slice(0, MOST_ITEMS)
          .map(recordOf)
          .reduce(both, { ...schema, anyOf, oneOf }),
      );
    if ('const' in schema) return schema.const;
    const offered = [schema.default, ...listOf(schema.examples), ...listOf(schema.enum)];
    const known = [...new Set(offered)].filter((one) => one !== undefined && one !== null)[nth];
    if (known !== undefined) return known;
    if (listOf(schema.enum).includes(null)) return null;
    const branches = listOf(oneOf ?? anyOf).map(recordOf);
    for (const branch of branches.toSorted(
      (one, other) => Number(one.type === 'null') - Number(other.type === 'null'),
    )) {
      const value = within(both(schema, branch));
      if (value !== undefined) return value;
    }
    if (branches.length > 0) return undefined;
    return (
      plainValueFor(schema, [...path, undefined], nth) ??
      (typeOf(schema) === undefined || [schema.type].flat().includes('null') ? null : undefined)
    );
  }

  function plainValueFor(schema: JsonSchema, path: readonly unknown[], nth: number): unknown {
    const type = typeOf(schema);
    if (type === 'string') return textFor(schema, nth);
    if (type === 'number' || type === 'integer') return numberFor(schema, type === 'integer', nth);
    if (type === 'boolean') return nth > 0;
    if (type === 'array') {
      const first = listOf(schema.prefixItems ?? schema.items);
      const count = Math.max(
        numberOr(schema.minItems, 0),
        Math.min(first.length, numberOr(schema.maxItems, Infinity)),
      );
      const items = Array.from({ length: Math.min(count, MOST_ITEMS) }, (_, at) =>
        valueFor(first[at] ?? schema.items, path, schema.uniqueItems ? at : 0),
      );
      return items.includes(undefined) ? undefined : items;
    }
    if (type !== 'object') return undefined;
    const properties = recordOf(schema.properties);
    const names = new Set(listOf(schema.required).map(String));
    for (const name of Object.keys(properties))
      if (names.size < numberOr(schema.minProperties, 0)) names.add(name);
    const entries = [...names].map((name) => [
      name,
      valueFor(properties[name] ?? schema.additionalProperties, path, nth),
    ]);
    return entries.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(entries);
  }

  return recordOf(valueFor({ type: 'object', ...root }, []));
}
