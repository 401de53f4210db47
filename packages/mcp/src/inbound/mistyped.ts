// Finds the arguments that a server could take only by turning them into something else. It runs no pattern. Pure.
import { unescape as unescaped } from 'node:querystring';
import { type Issue, isRecord, type JsonSchema } from '#protocol';

type Path = (string | number)[];
type Fault = Issue & { readonly path: Path };

function typesOf(value: unknown): string[] {
  if (value === null) return ['null'];
  if (Array.isArray(value)) return ['array'];
  return Number.isInteger(value) ? ['integer', 'number'] : [typeof value];
}

export function mistyped(schema: unknown, value: unknown, path: Path): Fault | undefined {
  const allowed = isRecord(schema) && !schema.nullable ? [schema.type ?? []].flat() : [];
  const fits = allowed.length === 0 || typesOf(value).some((type) => allowed.includes(type));
  return fits ? undefined : { path, message: `must be of type ${allowed.join(' or ')}` };
}

export const propertyOf = ({ properties }: JsonSchema, name: string) =>
  isRecord(properties) && Object.hasOwn(properties, name) ? properties[name] : undefined;

/** A schema that takes more steps than this for one argument, or goes deeper, leaves it in doubt. */
const MOST_STEPS = 2_000_000;
const DEEPEST = 500;

const listIn = (given: unknown): unknown[] => (Array.isArray(given) ? given : []);

const choicesOf = (schema: unknown): unknown[] =>
  isRecord(schema) ? ('const' in schema ? [schema.const] : listIn(schema.enum)) : [];

function referredBy(ref: unknown, root: JsonSchema): unknown {
  if (typeof ref !== 'string' || !/^#(?:\/|$)/.test(ref)) return undefined;
  let found: unknown = root;
  for (const step of unescaped(ref).split('/').slice(1)) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    found = Array.isArray(found) ? found[Number(key)] : isRecord(found) ? found[key] : undefined;
  }
  return found;
}

/** Whether an object lacks what a branch of a union requires, or bears the tag of another branch. */
function isForOthers(branch: unknown, value: unknown): boolean {
  if (!isRecord(branch) || !isRecord(value)) return false;
  const hasOtherTag = ([key, property]: [string, unknown]) => {
    const tags = choicesOf(property);
    return (
      tags.length === 1 && typeof tags[0] === 'string' && Object.hasOwn(value, key) && value[key] !== tags[0]
    );
  };
  return (
    listIn(branch.required).some((key) => !Object.hasOwn(value, String(key))) ||
    (isRecord(branch.properties) && Object.entries(branch.properties).some(hasOtherTag))
  );
}

/** The first such part, at any depth, of the argument of this name. */
export function deeplyMistyped(
  root: JsonSchema,
  name: string,
  args: Record<string, unknown>,
): Fault | undefined {
  let steps = 0;
  const resolved = (schema: unknown) => (isRecord(schema) && referredBy(schema.$ref, root)) || schema;
  const walk = (schema: unknown, value: unknown, path: Path, depth: number): Fault | undefined => {
    if (depth > DEEPEST) steps = MOST_STEPS;
    if (++steps > MOST_STEPS) return { path, message: 'cannot be checked against so intricate a schema' };
    if (!isRecord(schema) || (schema.nullable && value === null)) return undefined;
    const { $ref, allOf, anyOf, oneOf, prefixItems, items, patternProperties, additionalProperties } = schema;
    const first = listIn(prefixItems ?? items);
    const others = patternProperties ? undefined : additionalProperties;
    const against = (part: unknown) => walk(part, value, path, depth + 1);
    const type = schema.type ?? [...new Set(choicesOf(schema).flatMap(typesOf))];
    let fault = mistyped({ type }, value, path);
    for (const part of [referredBy($ref, root), allOf].flat()) fault ??= against(part);
    for (const all of [anyOf, oneOf].map(listIn)) {
      const meant = all.filter((branch) => !isForOthers(resolved(branch), value));
      const faults = fault ? [] : (meant.length > 0 ? meant : all).map(against);
      if (faults.every(Boolean)) fault ??= faults[0];
    }
    if (Array.isArray(value))
      for (const [at, item] of value.entries())
        fault ??= walk(first[at] ?? items, item, [...path, at], depth + 1);
    if (isRecord(value))
      for (const key of path.length > 0 ? Object.keys(value) : [name])
        fault ??= walk(propertyOf(schema, key) ?? others, value[key], [...path, key], depth + 1);
    return fault;
  };
  return walk(root, args, [], 0);
}
