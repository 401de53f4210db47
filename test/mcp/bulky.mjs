// An MCP server written against the wire, whose messages are as large as it is asked to make them.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

/** JSON in which each `many(count, item)` has become that many items. An item's `#` is its index. */
const expand = (value) =>
  JSON.stringify(value).replace(/"many (\d+) ([^"]*)"/g, (_, count, encoded) => {
    const item = decodeURIComponent(encoded);
    if (!item.includes('#')) return `${`${item},`.repeat(count - 1)}${item}`;
    return Array.from({ length: count }, (_, at) => item.replace('#', at)).join();
  });
export const many = (count, item) => `many ${count} ${encodeURIComponent(item)}`;

const said = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

/** `answers` replaces what it says to a method. Templates travel as text, so that only the server expands them. */
function serverOf({ modern, answers = {} }) {
  const waiting = new Map();
  const wait = (key) => new Promise((resolve) => waiting.set(key, resolve));
  const released = wait('release');
  const tools = {
    reply: ({ result }) => result,
    text: ({ bytes }) => said('x'.repeat(bytes)),
    hold: () => released,
    release: () => waiting.get('release')(said('held')) ?? said('released'),
    async ask({ properties, padding }, send) {
      const names = Array.from({ length: properties }, (_, at) => `p${at}`);
      const fields = Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
      const params = { requestedSchema: { properties: fields, required: names }, padding };
      send(expand({ jsonrpc: '2.0', method: 'elicitation/create', params, id: 'q' }));
      return said(await wait('q'));
    },
  };
  const cached = modern && { ttlMs: 0, cacheScope: 'private' };
  const capabilities = { tools: {} };
  const methods = {
    ...(modern && {
      'server/discover': () => ({ supportedVersions: ['2026-07-28'], capabilities, ...cached }),
    }),
    initialize: () => ({
      protocolVersion: '2025-06-18',
      capabilities,
      serverInfo: { name: 'b', version: '1' },
    }),
    'tools/list': () => ({
      tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })),
      ...cached,
    }),
    'tools/call': ({ name, arguments: args }, send) => tools[name](args, send),
  };
  return async ({ id, method, params, result, error }, send) => {
    if (!method) return waiting.get(id)?.(result ?? error);
    if (id === undefined) return;
    const answer = methods[method] && { ...(await methods[method](params, send)), ...answers[method] };
    const reply = answer
      ? { result: { ...answer, ...(modern && { resultType: 'complete' }) } }
      : { error: { code: -32601, message: 'Method not found' } };
    // The id comes last, as the official SDK writes it.
    send(expand({ ...reply, jsonrpc: '2.0', id }));
  };
}

export const bulkyChild = (options = {}) => ({
  command: process.execPath,
  args: ['test/mcp/bulky.mjs', JSON.stringify(options)],
});

/** Replies as `json`, as `sse`, or on the one stream of the `old` transport. An event has several lines of data. */
export async function bulkyRemote(t, style, { newline = '\r\n', ...options } = {}) {
  const serve = serverOf(options);
  const open = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });
  const eventsTo = (response) => (json) =>
    response.write(`: hello\ndata: {\ndata:${json.slice(1)}\nevent: message\n\n`.replaceAll('\n', newline));
  let stream;
  const server = createServer(async (request, response) => {
    if (style === 'old' && request.method === 'GET') {
      stream = open(response);
      return stream.write('event: endpoint\ndata: /post\n\n');
    }
    if (request.method !== 'POST' || (style === 'old' && request.url !== '/post'))
      return response.writeHead(405).end();
    const message = JSON.parse(await text(request));
    if (style === 'old' || !message.method || message.id === undefined) {
      response.writeHead(202).end();
      return serve(message, eventsTo(stream));
    }
    if (style === 'json') response.writeHead(200, { 'content-type': 'application/json' });
    await serve(message, style === 'json' ? (json) => response.write(json) : eventsTo(open(response)));
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/mcp` };
}

if (process.argv[1].endsWith('bulky.mjs')) {
  const serve = serverOf(JSON.parse(process.argv[2]));
  createInterface(process.stdin).on('line', (line) => serve(JSON.parse(line), console.log));
}
