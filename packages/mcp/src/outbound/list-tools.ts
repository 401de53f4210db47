import { isSpecType, type Tool as McpTool } from '@modelcontextprotocol/server';
import { modelSafeName, type ToolInfo } from 'capbroker/host';
import { beforeListing } from './latecomers.js';
import { clientOf, type Serving } from './serving.js';
import { toolsInSight } from './sight.js';

function listed(tool: ToolInfo): McpTool | [] {
  const { provider, name, description, inputSchema, outputSchema, readOnly, idempotent } = tool;
  const described = {
    name: modelSafeName(tool),
    title: `${provider}/${name}`,
    description: description ?? '',
    inputSchema: { ...inputSchema, type: 'object' },
    outputSchema: outputSchema?.type === 'object' ? outputSchema : undefined,
    annotations: { readOnlyHint: readOnly, idempotentHint: idempotent },
  };
  // A client would refuse the whole list for one tool that it cannot read.
  return isSpecType.Tool(described) ? described : [];
}

export function serveToolList(serving: Serving): void {
  serving.server.setRequestHandler('tools/list', async (_request, ctx) => {
    const client = clientOf(serving, ctx);
    await beforeListing(serving);
    return client.session.use(client.caller, (sessionId) => ({
      tools: toolsInSight(serving, client, sessionId).flatMap(listed),
    }));
  });
}
