// The bridge lives in the host's process, so it never runs a server's schema: one pattern could hold the event
// loop for ever. It publishes the schema, checks what is plain at a glance, and leaves the rest to the server.
import type { Tool } from 'capbroker/provider';
import { type Issue, isPattern, isRecord, type JsonSchema } from '#protocol';

type Schema = NonNullable<Tool['input']>;

function typesOf(value: unknown): string[] {
  if (value === null) return ['null'];
  if (Array.isArray(value)) return ['array'];
  return Number.isInteger(value) ? ['integer', 'number'] : [typeof value];
}

/** Arguments that are missing, or of the wrong type. */
function issuesOf({ required, properties }: JsonSchema, args: unknown): Issue[] {
  if (!isRecord(args)) return [{ message: 'the arguments must be an object' }];
  const missing = (Array.isArray(required) ? required : []).filter((name) => !Object.hasOwn(args, name));
  const mistyped = Object.entries(args).flatMap(([name, value]) => {
    const property = isRecord(properties) && properties[name];
    const allowed = isRecord(property) && !property.nullable ? [property.type ?? []].flat() : [];
    const fits = allowed.length === 0 || typesOf(value).some((type) => allowed.includes(type));
    return fits ? [] : { path: [name], message: `must be of type ${allowed.join(' or ')}` };
  });
  return [...missing.map((name) => ({ path: [name], message: 'is required' })), ...mistyped];
}

function schemaOf(given: JsonSchema, check: (value: unknown) => Issue[]): Schema {
  // Servers in other languages write patterns in their own dialects, which should not cost them the tool.
  const readable = (key: string, value: unknown) =>
    key === 'pattern' && typeof value === 'string' && !isPattern(value) ? undefined : value;
  const json = (): JsonSchema => JSON.parse(JSON.stringify(given, readable));
  const validate = (value: unknown) => {
    const issues = check(value);
    return issues.length > 0 ? { issues } : { value };
  };
  return {
    '~standard': { version: 1, vendor: 'capbroker', validate, jsonSchema: { input: json, output: json } },
  };
}

export const inputOf = (schema: JsonSchema): Schema => schemaOf(schema, (args) => issuesOf(schema, args));

export const outputOf = (schema: JsonSchema): Schema => schemaOf(schema, () => []);
