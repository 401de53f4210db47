import { beforeListing } from './latecomers.js';
import { toolFor } from './listed-tool.js';
import { revisionOf } from './revision.js';
import { clientOf, type Serving } from './serving.js';
import { toolsInSight } from './sight.js';

export function serveToolList(serving: Serving): void {
  serving.server.setRequestHandler('tools/list', async (_request, ctx) => {
    const client = clientOf(serving, ctx);
    const revision = revisionOf(serving, ctx);
    await beforeListing(serving);
    return client.session.use(client.caller, (sessionId) => ({
      tools: toolsInSight(serving, client, sessionId).map((tool) => toolFor(revision, tool)),
    }));
  });
}
