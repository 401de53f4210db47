// The bridge lives in the host's process, so it never runs a server's schema: one pattern could hold the event
// loop for ever. It publishes the schema, checks what is plain at a glance, and leaves the rest to the server.
import type { Tool } from 'capbroker/provider';
import { type Issue, isRecord, type JsonSchema } from '#protocol';
import { VIA } from '../meta.js';

type Schema = NonNullable<Tool['input']>;
type Path = (string | number)[];
type Fault = Issue & { readonly path: Path };

/** Whether a permission may have rested on the argument of this name. */
export type IsJudged = (argument: string) => boolean;

function typesOf(value: unknown): string[] {
  if (value === null) return ['null'];
  if (Array.isArray(value)) return ['array'];
  return Number.isInteger(value) ? ['integer', 'number'] : [typeof value];
}

function mistyped(schema: unknown, value: unknown, path: Path): Fault | undefined {
  const allowed = isRecord(schema) && !schema.nullable ? [schema.type ?? []].flat() : [];
  const fits = allowed.length === 0 || typesOf(value).some((type) => allowed.includes(type));
  return fits ? undefined : { path, message: `must be of type ${allowed.join(' or ')}` };
}

const propertyOf = ({ properties }: JsonSchema, name: string) =>
  isRecord(properties) && Object.hasOwn(properties, name) ? properties[name] : undefined;

/** A schema that takes more steps than this for one argument leaves it in doubt. */
const MOST_STEPS = 2_000_000;

/** The first part of a value, at any depth, that its server could take only by turning it into something else. */
function deeplyMistyped(root: JsonSchema, name: string, argument: unknown): Fault | undefined {
  let steps = 0;
  const referred = (ref: unknown) => {
    const [, section = '', key = ''] = /^#\/(\$defs|definitions)\/(.+)$/.exec(String(ref)) ?? [];
    const definitions = root[section];
    return isRecord(definitions) ? definitions[key] : undefined;
  };
  const walk = (schema: unknown, value: unknown, path: Path): Fault | undefined => {
    if (++steps > MOST_STEPS) return { path, message: 'cannot be checked against so intricate a schema' };
    if (!isRecord(schema) || (schema.nullable && value === null)) return undefined;
    const { $ref, allOf, anyOf, oneOf, prefixItems, items, patternProperties, additionalProperties } = schema;
    const first: unknown[] = Array.isArray(prefixItems) ? prefixItems : [];
    const others = patternProperties ? undefined : additionalProperties;
    let fault = mistyped({ type: schema.type }, value, path);
    for (const part of [referred($ref), allOf].flat()) fault ??= walk(part, value, path);
    for (const branches of [anyOf, oneOf].filter(Array.isArray))
      if (!fault && branches.every((branch) => walk(branch, value, path)))
        fault = walk(branches[0], value, path);
    if (Array.isArray(value))
      for (const [at, item] of value.entries()) fault ??= walk(first[at] ?? items, item, [...path, at]);
    if (isRecord(value))
      for (const [key, member] of Object.entries(value))
        fault ??= walk(propertyOf(schema, key) ?? others, member, [...path, key]);
    return fault;
  };
  return walk(propertyOf(root, name), argument, [name]);
}

/**
 * An app is told at once of an argument that is missing or of the wrong type. An MCP client's arguments are for the
 * server to refuse, unless they were judged: a rule that saw "5" has not allowed the 5 that the server makes of it.
 */
function issuesOf(schema: JsonSchema, args: unknown, isJudged: IsJudged | undefined): Issue[] {
  if (!isRecord(args)) return [{ message: 'the arguments must be an object' }];
  const isChecked = isJudged ?? (() => true);
  const required: string[] = Array.isArray(schema.required) ? schema.required : [];
  const missing = required.filter((name) => !Object.hasOwn(args, name) && isChecked(name));
  const wrong = Object.entries(args).flatMap(([name, value]) => {
    if (!isJudged) return mistyped(propertyOf(schema, name), value, [name]) ?? [];
    return (isJudged(name) && deeplyMistyped(schema, name, value)) || [];
  });
  return [...missing.map((name) => ({ path: [name], message: 'is required' })), ...wrong];
}

function schemaOf(given: JsonSchema, check: (value: unknown, isFromClient: boolean) => Issue[]): Schema {
  const json = () => given;
  const validate = (value: unknown, options?: { readonly libraryOptions?: Record<string, unknown> }) => {
    const issues = check(value, options?.libraryOptions?.[VIA] === 'mcp');
    return issues.length > 0 ? { issues } : { value };
  };
  return {
    '~standard': { version: 1, vendor: 'capbroker', validate, jsonSchema: { input: json, output: json } },
  };
}

/** `judged` is asked at each call, since rules change. If it gives nothing, a client's call is checked as an app's. */
export const inputOf = (schema: JsonSchema, judged: () => IsJudged | undefined): Schema =>
  schemaOf(schema, (args, isFromClient) => issuesOf(schema, args, isFromClient ? judged() : undefined));

export const outputOf = (schema: JsonSchema): Schema => schemaOf(schema, () => []);
