import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';

/**
 * An HTTP proxy with faults. `fault(line, request)` may give, or resolve with: a status; 'refuse', which cuts the request off
 * before the server sees it; 'lose_reply', which cuts it off after; 'hang'; or a function that is awaited
 * before the reply is passed on. `seen` lists every request as "METHOD path".
 */
export async function httpProxy(t, target) {
  const streams = new Set();
  const proxy = {
    target,
    seen: [],
    fault: (_line) => undefined,
    dropStreams() {
      for (const response of streams) response.destroy();
    },
  };
  const server = createServer(async (request, response) => {
    const line = `${request.method} ${request.url}`;
    proxy.seen.push(line);
    const fault = await proxy.fault(line, request);
    if (typeof fault === 'number') return void response.writeHead(fault).end();
    if (fault === 'hang') return;
    if (fault === 'refuse') return void response.destroy();
    const onward = forward(
      new URL(request.url, proxy.target),
      { method: request.method, headers: request.headers, agent: false },
      async (reply) => {
        if (fault === 'lose_reply') return void response.destroy();
        await fault?.();
        if (reply.headers['content-type']?.startsWith('text/event-stream')) streams.add(response);
        response.writeHead(reply.statusCode, reply.headers).flushHeaders();
        reply.on('error', () => response.destroy()).pipe(response);
      },
    );
    response.on('close', () => {
      streams.delete(response);
      onward.destroy();
    });
    request.pipe(onward.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return Object.assign(proxy, { url: `http://127.0.0.1:${server.address().port}` });
}
