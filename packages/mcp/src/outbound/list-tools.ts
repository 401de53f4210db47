import { isRecord } from '#protocol';
import { keptApart } from './kept-apart.js';
import { beforeListing } from './latecomers.js';
import { toolFor } from './listed-tool.js';
import { revisionOf } from './revision.js';
import { clientOf, type Serving } from './serving.js';
import { mayAsk, toolsInSight } from './sight.js';

export function serveToolList(serving: Serving): void {
  serving.server.setRequestHandler('tools/list', async (_request, ctx) => {
    const client = clientOf(serving, ctx);
    const revision = revisionOf(serving, ctx);
    const knowsTasks = isRecord(client.capabilities) && 'tasks' in client.capabilities;
    await beforeListing(serving);
    return client.session.use(client.caller, (sessionId) => ({
      tools: keptApart(
        toolsInSight(serving, client, sessionId).map((tool) => ({
          provider: tool.provider,
          tool: toolFor(revision, tool, knowsTasks || mayAsk(serving, client, tool)),
        })),
      ),
    }));
  });
}
