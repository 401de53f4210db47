// Which parts of a value are secret, and the value without them. Pure.
import { isRecord } from './values.js';

/** What is stored and shown in place of a secret. */
export const MASK = '[secret]';

/** Where a value holds secrets. A list's members are named by their indexes. It may have cycles. */
export interface Marks {
  whole?: boolean;
  readonly named?: Map<string, Marks | undefined>;
  /** For each member that is not named. */
  others?: Marks;
}

type Schema = Record<string, unknown>;

/** A schema that takes more work than this has all of its arguments masked. */
const MOST_STEPS = 50_000;
const EVERYTHING: Marks = { others: { whole: true } };
/** The keyword that names members, and those for the rest. */
const MEMBERS = [
  ['properties', 'additionalProperties', 'unevaluatedProperties'],
  ['prefixItems', 'items', 'unevaluatedItems'],
  ['items', 'additionalItems'],
] as const;

const isObject = (value: unknown): value is Schema => isRecord(value) || Array.isArray(value);
const partsOf = (value: unknown) => (isObject(value) ? Object.values(value) : []);

export const isMarked = ({ secret, writeOnly, format }: Schema): boolean =>
  secret === true || writeOnly === true || format === 'password';

const hasMark = (value: unknown): boolean =>
  isObject(value) && (isMarked(value) || partsOf(value).some(hasMark));

/** What a reference that cannot be followed leads to may be marked, so it is taken to be. */
function follow(ref: string, root: Schema): unknown {
  const [start, ...steps] = ref.split('/');
  let found: unknown = start === '#' ? root : undefined;
  for (const step of steps)
    found = isObject(found) ? found[step.replaceAll('~1', '/').replaceAll('~0', '~')] : undefined;
  return found ?? { secret: true };
}

/**
 * The marks of a tool's input schema, or undefined if it has none. A value is secret if any schema that might
 * apply to it says so: no branch is tested, and no pattern is run.
 */
export function marksOfSchema(root: Schema): Marks | undefined {
  if (!hasMark(root)) return undefined;
  const ids = new Map<unknown, number>();
  const known = new Map<string, Marks>();
  const todo: [Marks, Set<unknown>][] = [];
  let steps = 0;
  const idOf = (schema: Schema) => ids.get(schema) ?? ids.set(schema, ids.size).size - 1;
  const marksOf = (given: unknown[]) => {
    steps += given.length;
    const schemas = given.filter(isRecord);
    const key = [...new Set(schemas.map(idOf))].sort().join();
    if (key && !known.has(key)) {
      const marks = { named: new Map() };
      known.set(key, marks);
      todo.push([marks, new Set(schemas)]);
    }
    return known.get(key);
  };

  const top = marksOf([root]);
  for (const [marks, schemas] of todo) {
    const groups: [named: Schema, rest: unknown[]][] = [];
    for (const schema of schemas) {
      if (!isRecord(schema)) continue;
      const { $ref, allOf, anyOf, oneOf, dependentSchemas, dependencies, patternProperties, contains } =
        schema;
      const branches = [schema.if, schema.then, schema.else];
      const also = [allOf, anyOf, oneOf, dependentSchemas, dependencies, branches].flatMap(partsOf);
      // These may apply to any member, named or not.
      const patterns = [...partsOf(patternProperties), contains].filter(isRecord);
      if (typeof $ref === 'string') also.push(follow($ref, root));
      steps += also.length + patterns.length + String($ref).length / 16;
      if (steps > MOST_STEPS) return EVERYTHING;
      for (const one of also) schemas.add(one);
      marks.whole ||= isMarked(schema);
      if (patterns.length > 0) groups.push([{}, patterns]);
      for (const [keyword, ...others] of MEMBERS) {
        const named = keyword === 'items' && !Array.isArray(schema.items) ? undefined : schema[keyword];
        const rest = others.map((other) => schema[other]).filter(isRecord);
        if (isObject(named) || rest.length > 0) groups.push([isObject(named) ? named : {}, rest]);
      }
    }
    if (marks.whole) continue;
    marks.others = marksOf(groups.flatMap(([, rest]) => rest));
    for (const [members] of groups)
      for (const name of Object.keys(members)) {
        if (++steps > MOST_STEPS) return EVERYTHING;
        if (marks.named?.has(name)) continue;
        steps += groups.length;
        const applying = groups.flatMap(([named, rest]) =>
          Object.hasOwn(named, name) ? [named[name]] : rest,
        );
        marks.named?.set(name, marksOf(applying));
      }
  }
  // Arguments stay an object.
  return top?.whole ? EVERYTHING : top;
}

/** The marks of one dotted path, in which `*` is any key or index. */
export const marksOfPath = (path: string): Marks =>
  path
    .split('.')
    .reduceRight<Marks>(
      (inner, step) => (step === '*' ? { others: inner } : { named: new Map([[step, inner]]) }),
      { whole: true },
    );

/** `value` with the mask in place of each secret, which `onSecret` is given. It copies only what it changes. */
export function masked(
  value: unknown,
  marks: Marks | undefined,
  onSecret?: (secret: unknown) => void,
): unknown {
  if (!marks) return value;
  if (!marks.whole) {
    const { named, others } = marks;
    return mapMembers(value, (member, key) =>
      masked(member, named?.has(key) ? named.get(key) : others, onSecret),
    );
  }
  onSecret?.(value);
  return MASK;
}

/** An object or a list with `change` applied to each member. It is the same one if none has changed. */
export function mapMembers<Value>(value: Value, change: (member: unknown, key: string) => unknown): Value;
export function mapMembers(value: unknown, change: (member: unknown, key: string) => unknown): unknown {
  if (!isObject(value)) return value;
  let copy: object | undefined;
  for (const [key, member] of Object.entries(value)) {
    const changed = change(member, key);
    if (changed === member) continue;
    copy ??= Array.isArray(value) ? [...value] : { ...value };
    Reflect.set(copy, key, changed);
  }
  return copy ?? value;
}
