// What MCP clients ask of a tool's schemas, beyond what JSON Schema does.
import type { Tool } from '@modelcontextprotocol/server';
import { Ajv, addFormats } from '@modelcontextprotocol/server/validators/ajv';
import { isRecord, type JsonSchema, mapMembers, weigh } from '#protocol';
import { type Revision, SINCE } from './revision.js';

/** Compiling takes the host's own time, so a schema that is heavier than this is not tried. */
const HEAVIEST = 128 * 1024;

const verdicts = new WeakMap<JsonSchema, boolean>();

function tryToCompile(schema: JsonSchema): boolean {
  const quick = { meta: false, inlineRefs: false, code: { optimize: false } };
  const ajv = new Ajv({ strict: false, validateSchema: false, logger: false, allErrors: true, ...quick });
  addFormats(ajv);
  try {
    ajv.compile(schema);
    return true;
  } catch {
    return false;
  }
}

/** SDK 1 compiles every output schema as it lists, and one that fails costs it the list. Nothing is run here. */
export function compiles(schema: JsonSchema): boolean {
  const verdict = verdicts.get(schema) ?? (weigh(schema, HEAVIEST) <= HEAVIEST && tryToCompile(schema));
  verdicts.set(schema, verdict);
  return verdict;
}

/** The same schema, with a root that MCP allows. Before 2026, each property's schema must be an object too. */
export function objectSchemaOf(schema: JsonSchema, revision: Revision): Tool['inputSchema'] {
  const { properties, required, $schema, ...rest } = schema;
  const spelled = (property: unknown) => {
    if (isRecord(property) || (typeof property === 'boolean' && revision >= SINCE.anySchema)) return property;
    return property === false ? { not: {} } : {};
  };
  const members: JsonSchema = {
    ...(typeof $schema === 'string' && { $schema }),
    ...(isRecord(properties) && { properties: mapMembers(properties, spelled) }),
    ...(Array.isArray(required) && { required: required.filter((name) => typeof name === 'string') }),
  };
  return { ...members, ...rest, type: 'object' };
}
