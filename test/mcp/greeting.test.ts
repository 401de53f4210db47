import assert from 'node:assert/strict';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { json } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { connectMcp } from 'capbroker/mcp';
import { failureOf, textOf } from '../rig.js';
import { listening, oldTransport, sendJson } from './oauth-rig.js';
import { hostFor } from './rig.js';

const content = [{ type: 'text', text: 'done' }];
const RESULTS = {
  initialize: {
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 's', version: '1' },
  },
  'tools/list': { tools: [{ name: 'work', inputSchema: { type: 'object' } }] },
  'tools/call': { content },
};

/** A 2025 server. `habits` answer for the methods that they name. */
async function oldServer(t, habits) {
  const seen = [];
  const url = await listening(t, async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method } = await json(request);
    seen.push(method);
    if (method in habits) return habits[method](response, id);
    if (id === undefined) return response.writeHead(202).end();
    return sendJson(response.setHeader('mcp-session-id', 's'), {
      jsonrpc: '2.0',
      id,
      result: RESULTS[method] ?? {},
    });
  });
  return { url, count: (method) => seen.filter((one) => one === method).length };
}

function sdkServer() {
  const server = new McpServer({ name: 's', version: '1' });
  server.registerTool('work', {}, () => ({ content }));
  return server;
}

const ODD_ANSWERS = {
  ...Object.fromEntries(
    [200, 202, 204, 302, 403, 500, 503].map((status) => [
      status,
      (response) => response.writeHead(status).end(),
    ]),
  ),
  HTML: (response) => response.setHeader('content-type', 'text/html').end('<p>Hello'),
  'broken JSON': (response) => response.setHeader('content-type', 'application/json').end('{'),
  'other JSON': (response) => sendJson(response, { ok: true }),
  'an empty stream': (response) => response.setHeader('content-type', 'text/event-stream').end(),
  'a cut connection': (response) => response.destroy(),
  silence: () => {},
};

// Side by side, since the SDK times the probe by the system's clock.
describe('the greeting of a server over HTTP', { concurrency: true }, () => {
  for (const [name, answer] of Object.entries(ODD_ANSWERS)) {
    test(`${name} for the probe leads to initialize, and the next session does not probe`, async (t) => {
      const { host } = hostFor(t);
      const { url, count } = await oldServer(t, { 'server/discover': answer });
      await connectMcp(host, { name: 's', url });
      for (const sessionId of ['a', 'b'])
        assert.equal(textOf(await host.call('work', {}, { sessionId })), 'done');
      assert.deepEqual([count('server/discover'), count('initialize') > 1], [1, true]);
    });
  }

  test('a 2026-only server that is too slow for the probe is asked again', async (t) => {
    const { host } = hostFor(t);
    const serve = toNodeHandler(createMcpHandler(sdkServer, { legacy: 'reject' }));
    let requests = 0;
    await connectMcp(host, { name: 's', url: await listening(t, (...both) => requests++ && serve(...both)) });
    assert.equal(textOf(await host.call('work')), 'done');
  });

  for (const status of [200, 400, 401, 500]) {
    test(`an error for initialize, under HTTP ${status}, is shown`, async (t) => {
      const error = { code: -32603, message: 'API_KEY is not set' };
      const { url } = await oldServer(t, {
        'server/discover': ODD_ANSWERS[500],
        initialize: (response, id) => sendJson(response, { jsonrpc: '2.0', id, error }, status),
      });
      const { message } = await failureOf(connectMcp(hostFor(t).host, { name: 's', url, oauth: false }));
      assert.match(message, /: API_KEY is not set/);
    });
  }
});

test("no request to an old SSE server has a limit on silence, so a form may stay open past undici's 300 s", async (t) => {
  const { host } = hostFor(t);
  const serve = oldTransport(sdkServer);
  const url = await listening(t, async (request, response) =>
    serve(request, response, request.method === 'POST' && (await json(request))),
  );
  const limits = new Set();
  const note = ({ request: { origin, method, bodyTimeout, headersTimeout } }) =>
    String(origin).startsWith(url) && limits.add(`${method} ${bodyTimeout} ${headersTimeout}`);
  subscribe('undici:request:create', note);
  t.after(() => unsubscribe('undici:request:create', note));
  await connectMcp(host, { name: 's', url });
  assert.equal(textOf(await host.call('work')), 'done');
  assert.deepEqual([...limits].sort(), ['GET 0 0', 'POST 0 0']);
});
