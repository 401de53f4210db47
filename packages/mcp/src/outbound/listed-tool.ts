// A tool as a client's list has it. Clients refuse a whole list for one tool that they cannot read, so whatever they
// would refuse is respelled or left out, and the tool stays.
import { isSpecType, type Tool } from '@modelcontextprotocol/server';
import { modelSafeName, type ToolInfo } from 'capbroker/host';
import { isRecord, type JsonSchema, toJson } from '#protocol';
import { asGivenIn } from '../meta.js';
import { compiles, objectSchemaOf } from './client-schemas.js';
import { describedFor, type Revision, SINCE } from './revision.js';

type Members = Record<string, unknown>;

const ANY_TOOL = { name: 'any', inputSchema: { type: 'object' } };

const keep = (members: Members, isKept: (one: Members) => boolean): Members =>
  Object.fromEntries(
    Object.entries(members).filter(([key, value]) => (value ?? null) !== null && isKept({ [key]: value })),
  );

/** All but its name and schemas. Nothing is made up for an MCP server's tool. */
function fieldsOf(tool: ToolInfo): Members {
  const { provider, name, description, readOnly, idempotent, meta } = tool;
  const given = asGivenIn(tool);
  const { inputSchema, outputSchema, annotations, ...fields }: Members = given
    ? { description, ...given }
    : {
        title: `${provider}/${name}`,
        description: description ?? '',
        annotations: { readOnlyHint: readOnly, idempotentHint: idempotent },
        _meta: meta && toJson(meta),
      };
  const hints = isRecord(annotations) ? keep(annotations, isSpecType.ToolAnnotations) : undefined;
  return keep({ ...fields, annotations: hints }, (one) => isSpecType.Tool({ ...ANY_TOOL, ...one }));
}

/** The first of the server's own and the host's that a client can use. */
function outputFor(revision: Revision, tool: ToolInfo): JsonSchema | undefined {
  const given = asGivenIn(tool);
  if (revision < SINCE.structuredContent || given?.outputSchema === null) return undefined;
  for (const schema of [given?.outputSchema, tool.outputSchema].filter(isRecord)) {
    const isObject = schema.type === 'object';
    // For a 2025 client the SDK wraps a value that is no object, and its schema. That fits only if every value is such.
    const isPlain = typeof schema.type === 'string' || revision >= SINCE.anySchema;
    if ((isObject || (given && isPlain)) && compiles(schema))
      return isObject ? objectSchemaOf(schema, revision) : schema;
  }
  return undefined;
}

/** `wantsTask` offers an MCP server's tool as a task, which the gateway can make of any call. */
export function toolFor(revision: Revision, tool: ToolInfo, wantsTask: boolean): Tool {
  const { execution, annotations, ...fields }: Partial<Tool> = fieldsOf(tool);
  const input = asGivenIn(tool)?.inputSchema;
  const listed: Tool = {
    ...fields,
    name: modelSafeName(tool),
    inputSchema: objectSchemaOf(isRecord(input) ? input : tool.inputSchema, revision),
  };
  const outputSchema = outputFor(revision, tool);
  if (outputSchema) listed.outputSchema = outputSchema;
  const isOffered = (wantsTask || !asGivenIn(tool)) && execution?.taskSupport !== 'required';
  if (revision >= SINCE.tasks && (isOffered || execution))
    listed.execution = isOffered ? { taskSupport: 'optional' } : execution;
  if (revision < SINCE.toolAnnotations)
    return describedFor(revision, { ...listed, title: listed.title ?? annotations?.title });
  if (annotations) listed.annotations = annotations;
  if (revision >= SINCE.titles || listed.title === undefined) return describedFor(revision, listed);
  const { title, ...untitled } = listed;
  return describedFor(revision, { ...untitled, annotations: { title, ...annotations } });
}
