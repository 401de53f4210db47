import { isRecord } from './values.js';

interface Flaw {
  readonly path: (string | number)[];
  readonly message: string;
}

const TYPES = new Set<unknown>(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);

const isList = (value: unknown, test: (item: unknown) => boolean) =>
  Array.isArray(value) && value.every(test);

export function isPattern(value: unknown): boolean {
  try {
    return typeof value === 'string' && Boolean(new RegExp(value, 'u'));
  } catch {
    return false;
  }
}

type Rule = [keywords: string[], test: (value: unknown) => boolean, message: string];

const rules: Rule[] = [
  [['type'], (type) => TYPES.has(type) || isList(type, (one) => TYPES.has(one)), 'is not a JSON Schema type'],
  [['required'], (names) => isList(names, (name) => typeof name === 'string'), 'must be a list of names'],
  [['enum', 'anyOf', 'oneOf', 'allOf', 'prefixItems'], Array.isArray, 'must be a list'],
  [['properties', 'patternProperties', '$defs', 'definitions'], isRecord, 'must be an object'],
  [['pattern'], isPattern, 'must be a regular expression that is valid with the "u" flag'],
  [['$ref'], (ref) => typeof ref === 'string', 'must be a string'],
  [
    ['minimum', 'maximum', 'multipleOf', 'minLength', 'maxLength', 'minItems', 'maxItems'],
    (bound) => typeof bound === 'number',
    'must be a number',
  ],
];
const ruleFor = new Map(rules.flatMap((rule) => rule[0].map((keyword) => [keyword, rule] as const)));

const NAMED_SCHEMAS = new Set(['properties', 'patternProperties', '$defs', 'definitions']);
const SCHEMAS = new Set(['items', 'prefixItems', 'anyOf', 'oneOf', 'allOf', 'not', 'additionalProperties']);

function subschemasOf(keyword: string, value: unknown): [path: Flaw['path'], schema: unknown][] {
  if (NAMED_SCHEMAS.has(keyword) && isRecord(value)) {
    return Object.entries(value).map(([name, schema]) => [[keyword, name], schema]);
  }
  if (!SCHEMAS.has(keyword)) return [];
  return Array.isArray(value) ? value.map((schema, at) => [[keyword, at], schema]) : [[[keyword], value]];
}

/**
 * The first keyword of a JSON Schema that has the wrong shape in every draft. It never runs the schema:
 * a stranger's pattern could hold the host's event loop for ever.
 */
export function flawOfSchema(schema: unknown): Flaw | undefined {
  if (typeof schema === 'boolean') return undefined;
  if (!isRecord(schema)) return { path: [], message: 'must be a schema' };
  for (const [keyword, value] of Object.entries(schema)) {
    if (value === undefined) continue;
    const rule = ruleFor.get(keyword);
    if (rule && !rule[1](value)) return { path: [keyword], message: rule[2] };
    for (const [path, subschema] of subschemasOf(keyword, value)) {
      const flaw = flawOfSchema(subschema);
      if (flaw) return { path: [...path, ...flaw.path], message: flaw.message };
    }
  }
  return undefined;
}

function isFlawed(keyword: string, value: unknown): boolean {
  if (value === null) return keyword !== 'default' && keyword !== 'const';
  return ruleFor.get(keyword)?.[1](value) === false;
}

/**
 * Takes out, in place and to a depth of `room`, each keyword that is null or that `flawOfSchema` would find. What is no
 * schema where one belongs becomes the schema that takes anything.
 */
export function dropFlawedKeywords(schema: unknown, room: number): void {
  if (!isRecord(schema) || room === 0) return;
  for (const [keyword, value] of Object.entries(schema)) {
    if (isFlawed(keyword, value)) delete schema[keyword];
    else
      for (const [[, key], subschema] of subschemasOf(keyword, value)) {
        if (isRecord(subschema) || typeof subschema === 'boolean') dropFlawedKeywords(subschema, room - 1);
        else if (key === undefined) delete schema[keyword];
        else Object.defineProperty(value, key, { value: {} });
      }
  }
}
