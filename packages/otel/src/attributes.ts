// Which call a span is about, in the words of OpenTelemetry's conventions for GenAI tools and for MCP. Pure.
import type { Attributes } from '@opentelemetry/api';
import type { RecordedCall } from '#host';
import { clip } from '#protocol';

/** The key that marks a tool of an MCP server. Importing it would load the MCP SDK. */
const FROM_MCP = 'capbroker/mcp';

/** False for a service, and for an MCP resource or prompt, which a service carries. */
export const isOfTool = ({ target }: RecordedCall): boolean => !target?.service && !target?.offering;

/** Backends group by this name, so it holds nothing that a caller can make up. */
export function spanNameOf(
  call: RecordedCall,
  verb = isOfTool(call) ? 'execute_tool' : 'call_service',
): string {
  if (!call.target) return verb;
  const { service, offering, info } = call.target;
  if (service) return `${verb} ${service.serviceId}.${service.method}`;
  return `${verb} ${offering ? `mcp.${offering.kind}` : info.name}`;
}

export function identityOf(call: RecordedCall): Attributes {
  const { target, context } = call;
  const name = target?.info.name ?? clip(call.name);
  const common = {
    'capbroker.call.id': call.invocationId,
    'capbroker.provider.name': target?.info.provider,
    'gen_ai.conversation.id': context.sessionId,
  };
  if (!isOfTool(call)) return withoutGaps({ ...common, 'capbroker.service.method': name });
  return withoutGaps({
    ...common,
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': name,
    'gen_ai.tool.type': 'function',
    'gen_ai.tool.call.id': context.toolCallId,
    'gen_ai.tool.description': target?.info.description && clip(target.info.description),
    'mcp.method.name': target?.info.meta?.[FROM_MCP] ? 'tools/call' : undefined,
  });
}

/** What a call is counted under. All names that were never routed count as one. */
export const seriesOf = ({ target }: RecordedCall): Attributes => ({
  'gen_ai.tool.name': target?.info.name ?? '_OTHER',
  'gen_ai.tool.type': 'function',
  ...(target && { 'capbroker.provider.name': target.info.provider }),
});

/** A call that was refused for its options may have anything in them. */
const withoutGaps = (attributes: Attributes): Attributes =>
  Object.fromEntries(Object.entries(attributes).filter(([, value]) => typeof value === 'string'));
