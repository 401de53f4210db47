import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import * as z from 'zod';
// By its own path, since one use of `z.core` makes an app's esbuild keep all of zod.
import { $ZodType } from 'zod/v4/core';
import { type Issue, isLight, isRecord, type JsonSchema, STOP_EARLY, toWireValue } from '#protocol';

/** A schema from zod, or any other Standard Schema library that can give JSON Schema. */
export type TypedSchema<Output = unknown> = StandardSchemaV1<unknown, Output> &
  StandardJSONSchemaV1<unknown, Output>;

export type Schema = TypedSchema | JsonSchema;

export type Checked =
  { readonly value: unknown; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

export interface CompiledSchema {
  readonly json: JsonSchema;
  /** `meta` is that of the call whose arguments these are. */
  check(value: unknown, meta?: Record<string, unknown>): Checked | Promise<Checked>;
}

/** Only to stop a cycle; the host's own limit is applied when a frame is made. */
export const ANY_DEPTH = 1_000;

function isTyped(schema: Schema): schema is TypedSchema {
  // zod also hangs this property on the JSON Schema it emits, which the author may have edited since.
  return '~standard' in schema && !('$schema' in schema);
}

/** How to get JSON Schema from a Standard Schema that does not offer it. */
function remedyFor(schema: TypedSchema): string {
  const { vendor } = schema['~standard'];
  if (vendor === 'valibot') return "wrap it in toStandardJsonSchema() from '@valibot/to-json-schema'";
  if (vendor !== 'zod')
    return "wrap it in its library's Standard JSON Schema adapter, or use plain JSON Schema";
  return schema instanceof $ZodType && !(schema instanceof z.ZodType)
    ? "zod/mini leaves that out, so import z from 'zod', or pass z.toJSONSchema(schema)"
    : 'upgrade to zod 4.2 or later, or use plain JSON Schema';
}

export function jsonSchemaOf(schema: TypedSchema, side: 'input' | 'output'): JsonSchema {
  const { jsonSchema, vendor } = schema['~standard'];
  if (!jsonSchema) throw new TypeError(`this ${vendor} schema cannot give JSON Schema; ${remedyFor(schema)}`);
  // Parts that JSON Schema cannot describe, such as bytes, are published as "anything" and still checked.
  return jsonSchema[side]({ target: 'draft-2020-12', libraryOptions: { unrepresentable: 'any' } });
}

function draftOf({ $schema }: JsonSchema) {
  if (/draft-0[67]/.test(String($schema))) return '7';
  if (String($schema).includes('draft-04')) return '4';
  return String($schema).includes('2019-09') ? '2019-09' : '2020-12';
}

/** The keys in a JSON Pointer that is written as a URI fragment. */
function pathOf(pointer: string): string[] {
  const [, ...steps] = pointer.split('/');
  return steps.map((step) => decodeURI(step).replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** Kept, since under a module loader every `import()` takes real time, even of a module that is loaded. */
let validatorModule: Promise<typeof import('@cfworker/json-schema')> | undefined;

async function compileJsonSchema(json: JsonSchema): Promise<CompiledSchema> {
  validatorModule ??= import('@cfworker/json-schema');
  const { Validator } = await validatorModule;
  // The validator would meet a cycle with a stack overflow; this says where it is.
  toWireValue(json, ANY_DEPTH);
  // A copy, since the validator writes notes into the schema it is given.
  const validatorOf = (stopsEarly: boolean) =>
    new Validator(structuredClone(json), draftOf(json), stopsEarly);
  const thorough = validatorOf(false);
  let kept: typeof thorough | undefined;
  const hasty = () => {
    kept ??= validatorOf(true);
    return kept;
  };
  return {
    json,
    check(value) {
      // As it travels: the validator throws on an `undefined` member, and knows nothing of `toJSON`.
      const travelling = toWireValue(value, ANY_DEPTH);
      const { valid, errors } = (isLight(travelling) ? thorough : hasty()).validate(travelling);
      if (valid) return { value };
      // Each fault is reported again by every schema around it; the innermost says the most.
      const innermost = errors.filter(({ keyword }) => !WRAPPERS.has(keyword));
      const issues = (innermost.length > 0 ? innermost : errors).map(({ instanceLocation, error }) => ({
        path: pathOf(instanceLocation),
        message: error,
      }));
      return { issues };
    },
  };
}

const WRAPPERS = new Set(['properties', 'items', 'prefixItems', '$ref', 'allOf', 'false']);

/** Prepares a schema once, for every call that follows. Throws if it is not a schema. */
export async function compileSchema(schema: Schema, side: 'input' | 'output'): Promise<CompiledSchema> {
  if (!isRecord(schema) && typeof schema !== 'function') throw new TypeError('it is not a schema');
  if (!isTyped(schema)) return compileJsonSchema(schema);
  const standard = schema['~standard'];
  const json = jsonSchemaOf(schema, side);
  // Our own schemas stand for another program's, and how much of that they check depends on the call.
  if (standard.vendor === 'capbroker')
    return { json, check: (value, meta) => standard.validate(value, { libraryOptions: meta }) };
  if (!(schema instanceof $ZodType)) return { json, check: (value) => standard.validate(value) };
  return { json, check: (value) => (isLight(value) ? standard.validate(value) : checkHeavy(schema, value)) };
}

/** A Standard Schema cannot be told to stop at the first fault, but one of zod's can. */
async function checkHeavy(schema: $ZodType, value: unknown): Promise<Checked> {
  const checked = await z.safeParseAsync(schema, value, STOP_EARLY);
  return checked.success ? { value: checked.data } : { issues: checked.error.issues };
}
