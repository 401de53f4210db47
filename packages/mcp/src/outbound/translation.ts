// What crosses between a client and the host, as each of them writes it.
import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server';
import type { ToolInfo } from 'capbroker/host';
import { type Field, isRecord, jsonSchemaOfFields, type ToolResult } from '#protocol';
import { resultToMcp } from '../content.js';
import { asGivenIn, passedOn, VIA } from '../meta.js';
import { blockFor, type Revision, revisionOf, SINCE } from './revision.js';
import type { RequestContext, Serving } from './serving.js';

/** The `meta` of a call, from its request's `_meta`. */
export function metaOf(ctx: RequestContext): Record<string, unknown> | undefined {
  return { [VIA]: 'mcp', ...passedOn(ctx.mcpReq._meta) };
}

/** Whether a block is this value's JSON, or the text that is its only member. */
function repeats(block: ContentBlock, value: unknown): boolean {
  if (block.type !== 'text') return false;
  const members = isRecord(value) ? Object.values(value) : [];
  const forms = members.length === 1 ? [value, members[0]] : [value];
  try {
    if (forms.includes(block.text)) return true;
    const parsed: unknown = JSON.parse(block.text);
    return forms.some((form) => isDeepStrictEqual(parsed, form));
  } catch {
    return false;
  }
}

/**
 * Many clients show a model nothing but text blocks, so bare `structuredContent` gains one, unless it `isAsGiven` by an
 * MCP server. For a client that knows of no `structuredContent`, text takes its place.
 */
export function resultIn(revision: Revision, result: ToolResult, isAsGiven: boolean): CallToolResult {
  const shaped = resultToMcp(result);
  shaped.content = shaped.content.map((block) => blockFor(revision, block));
  if (shaped.structuredContent === undefined) return shaped;
  const { structuredContent, content, ...rest } = shaped;
  const isKnown = revision >= SINCE.structuredContent;
  const needsText = isKnown
    ? content.length === 0 && !isAsGiven
    : !content.some((block) => repeats(block, structuredContent));
  if (needsText) content.push({ type: 'text', text: JSON.stringify(structuredContent) });
  return { content, ...rest, ...(isKnown && { structuredContent }) };
}

/** A result, as the client of this request can read it. */
export function resultFor(
  serving: Serving,
  ctx: RequestContext,
  result: ToolResult,
  tool?: ToolInfo,
): CallToolResult {
  const shaped = resultIn(revisionOf(serving, ctx), result, asGivenIn(tool) !== undefined);
  return serving.server.projectCallToolResult(shaped, undefined);
}

/** A form's schema. Labels go as `enumNames` if they came so, or if the client's revision has no other way. */
export function requestedSchemaOf(fields: readonly Field[], revision: Revision) {
  const schema = jsonSchemaOfFields(fields);
  for (const field of fields) {
    if (field.kind !== 'single_select') continue;
    const { oneOf, ...rest } = schema.properties[field.name];
    if (!asGivenIn(field)?.enumNames && !(oneOf && revision < SINCE.titledChoices)) continue;
    schema.properties[field.name] = {
      ...rest,
      enum: field.options.map(({ value }) => value),
      enumNames: field.options.map(({ label }) => label),
    };
  }
  return schema;
}
