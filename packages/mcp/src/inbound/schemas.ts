// The bridge lives in the host's process, so it never runs a server's schema: one pattern could hold the event
// loop for ever. It publishes the schema, checks what is plain at a glance, and leaves the rest to the server.
import type { Tool } from 'capbroker/provider';
import { type Issue, isRecord, type JsonSchema } from '#protocol';
import { VIA } from '../meta.js';
import { deeplyMistyped, mistyped, propertyOf } from './mistyped.js';

type Schema = NonNullable<Tool['input']>;

/** Whether a permission may have rested on the argument of this name. */
export type IsJudged = (argument: string) => boolean;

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
    return (isJudged(name) && deeplyMistyped(schema, name, args)) || [];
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
