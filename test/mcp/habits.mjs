// An MCP server written against the wire. Its tool `say` writes whatever text it is given, with `$ID` for the id,
// `$TOKEN` for the progress token and `$META` for the request's `_meta`.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

export const resultOf = (result) => `{"jsonrpc":"2.0","id":$ID,"result":${JSON.stringify(result)}}`;
export const pageOf = (names, more) =>
  resultOf({ tools: names.map((name) => ({ name, inputSchema: { type: 'object' } })), ...more });
export const CHANGED = '{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}';
const NOT_FOUND = '{"jsonrpc":"2.0","id":$ID,"error":{"code":-32601,"message":"Method not found"}}';

/** The texts that answer a message. `says` replaces those of a method, by a text or a function of the message. */
function textsFor(message, { modern, listChanged, says = {} }) {
  const { id, method, params } = message;
  if (id === undefined || !method) return [];
  const capabilities = { tools: { listChanged } };
  const given = {
    ...(modern && { 'server/discover': resultOf({ supportedVersions: ['2026-07-28'], capabilities }) }),
    initialize: resultOf({
      protocolVersion: '2025-06-18',
      capabilities,
      serverInfo: { name: 'h', version: '1' },
    }),
    'tools/list': pageOf(['say']),
    'tools/call': params?.arguments?.texts ?? [],
    ...says,
  }[method];
  const texts = typeof given === 'function' ? given(message) : (given ?? NOT_FOUND);
  const filled = (one) =>
    one
      .replaceAll('$ID', JSON.stringify(id))
      .replaceAll('$TOKEN', () => JSON.stringify(params._meta.progressToken))
      .replaceAll('$META', () => JSON.stringify(params._meta));
  return [texts].flat().map(filled);
}

export const habitsChild = (options = {}) => ({
  command: process.execPath,
  args: ['test/mcp/habits.mjs', JSON.stringify(options)],
});

export const openEvents = (response) => {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  return response;
};
export const eventOf = (one) => `data: ${one.replaceAll('\n', '\ndata: ')}\n\n`;

/** Replies as `json`, as `sse`, or on the one stream of the `old` transport. `intercept` may take a request first. */
export async function habitsRemote(t, style, { intercept, ...options } = {}) {
  let stream;
  const server = createServer(async (request, response) => {
    const message = request.method === 'POST' ? JSON.parse(await text(request)) : { method: request.method };
    const texts = () => textsFor(message, options);
    if (intercept?.(message, response, texts)) return;
    if (style === 'old' && request.method === 'GET') {
      stream = openEvents(response);
      return stream.write('event: endpoint\ndata: /post\n\n');
    }
    if (request.method !== 'POST' || (style === 'old' && request.url !== '/post'))
      return response.writeHead(405).end();
    if (style === 'old' || !message.method || message.id === undefined) {
      response.writeHead(202).end();
      return stream?.write(texts().map(eventOf).join(''));
    }
    if (style === 'sse') return openEvents(response).end(texts().map(eventOf).join(''));
    return response.writeHead(200, { 'content-type': 'application/json' }).end(texts().join('\n'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/mcp` };
}

/** Writes `line` for as long as it is read. */
export function flood(stream, line) {
  const lines = line.repeat(Math.ceil(60_000 / line.length));
  const write = (error) => error || stream.write(lines, (failure) => setImmediate(write, failure));
  write();
}

if (process.argv[1].endsWith('habits.mjs')) {
  const options = JSON.parse(process.argv[2]);
  const input = createInterface(process.stdin).on('line', (line) => {
    const message = JSON.parse(line);
    const { deaf, stdout, stderr } = message.params?.arguments ?? {};
    if (options.echoes) console.log(`received: ${line}`);
    for (const one of textsFor(message, options)) console.log(one);
    if (deaf) setInterval(() => {}, 1_000, input.pause());
    if (stdout) flood(process.stdout, stdout);
    if (stderr) flood(process.stderr, stderr);
  });
  input.on('close', () => process.exit());
}
