// Between a tool's schema, the fields of its form and the JSON of its arguments. Pure.
import {
  type Field,
  fieldsFromJsonSchema,
  isRecord,
  type JsonSchema,
  jsonFaultOf,
  MASK,
  type Marks,
  marksOfPath,
  marksOfSchema,
  masked,
} from '#protocol';
import { hasExactNumbers, isDecimal } from '../exact-numbers.js';

export type Arguments = Record<string, unknown>;

const requiredOf = ({ required }: JsonSchema): unknown[] => (Array.isArray(required) ? required : []);

/** A field is optional where its property is nullable, though the schema may still require the property. */
const isNullIfEmpty = (schema: JsonSchema, field: Field) =>
  !field.required && field.default === undefined && requiredOf(schema).includes(field.name);

/** The schema as fields, if it is flat enough. */
export function fieldsOf(schema: JsonSchema): Field[] | undefined {
  const noted = ({ description }: Field) =>
    [description, 'Left empty, it is sent as null.'].filter(Boolean).join('\n');
  try {
    return fieldsFromJsonSchema(schema).map((field) =>
      isNullIfEmpty(schema, field) ? { ...field, description: noted(field) } : field,
    );
  } catch {
    return undefined;
  }
}

/** The schema, with each property that one of these paths names as a whole marked as a secret. */
export function withSecrets(schema: JsonSchema, paths: readonly string[]): JsonSchema {
  if (!isRecord(schema.properties)) return schema;
  const properties = Object.entries(schema.properties).map(([name, property]) => {
    const isSecret = isRecord(property) && (paths.includes(name) || paths.includes('*'));
    return [name, isSecret ? { ...property, writeOnly: true } : property];
  });
  return { ...schema, properties: Object.fromEntries(properties) };
}

/** Where the schema and these paths say that the arguments hold secrets. */
export const marksOf = (schema: JsonSchema, paths: readonly string[]): Marks[] =>
  [marksOfSchema(schema) ?? [], paths.map(marksOfPath)].flat();

/** The same object, if it holds no secret. */
export const maskedBy = (args: Arguments, marks: readonly Marks[]): unknown =>
  marks.reduce<unknown>((shown, one) => masked(shown, one), args);

/** The secret arguments that an input can take, even if others of the schema need JSON. */
export function secretFieldsOf(schema: JsonSchema): Field[] {
  return Object.entries(isRecord(schema.properties) ? schema.properties : {})
    .flatMap(([name, property]) => fieldsOf({ ...schema, properties: { [name]: property } }) ?? [])
    .filter(({ secret }) => secret);
}

/** What is sent for those of these fields that are left empty, and that the schema requires all the same. */
export const blanksOf = (schema: JsonSchema, fields: readonly Field[]): Arguments =>
  Object.fromEntries(
    fields
      .filter(
        (field) =>
          isNullIfEmpty(schema, field) ||
          (field.default !== undefined && requiredOf(schema).includes(field.name)),
      )
      .map((field) => [field.name, field.default ?? null]),
  );

export const without = (args: Arguments, fields: readonly Field[]): Arguments =>
  Object.fromEntries(Object.entries(args).filter(([name]) => !fields.some((field) => field.name === name)));

/** The arguments in `json`, or why they cannot be sent as they were written. */
export function parseArguments(json: string): Arguments | string {
  try {
    const args: unknown = JSON.parse(json);
    if (!isRecord(args)) return 'The arguments must be one JSON object.';
    return hasExactNumbers(json)
      ? args
      : 'A number here cannot be sent exactly as it is written. Round it, or put it in quotes if the tool takes text.';
  } catch (error) {
    return `This is not JSON: ${jsonFaultOf(error)}`;
  }
}

/** A form's values as JSON. A number that is not exact keeps its digits, and does not turn into text. */
export function jsonOf(values: Arguments, fields: readonly Field[]): string {
  const lines = Object.entries(values).map(([name, value]) => {
    const kind = fields.find((field) => field.name === name)?.kind;
    const isDigits =
      (kind === 'number' || kind === 'integer') && typeof value === 'string' && isDecimal(value);
    return `  ${JSON.stringify(name)}: ${isDigits ? value : JSON.stringify(value)}`;
  });
  return lines.length === 0 ? '{}' : `{\n${lines.join(',\n')}\n}`;
}

/** The names of the arguments that `held` lacks, or has otherwise. */
export const namesLost = (args: Arguments, held: Arguments): string[] =>
  Object.keys(args).filter((name) => JSON.stringify(args[name]) !== JSON.stringify(held[name]));

/** The names of the arguments that hold the mask of a secret. */
export const namesMasked = (args: Arguments): string[] =>
  Object.keys(args).filter((name) => JSON.stringify(args[name]).includes(MASK));
