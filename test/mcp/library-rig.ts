import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { connectMcp, serveMcp, serveMcpStdio } from 'capbroker/mcp';
import { deferred } from '../rig.js';
import { library } from './library.mjs';
import { clientOver, hostFor, overHttp } from './rig.js';

/** A list that can be waited on. */
export function inbox() {
  let changed = deferred();
  const items = [];
  const add = (item) => {
    items.push(item);
    changed.resolve();
    changed = deferred();
  };
  const until = async (matches, count = 1) => {
    while (items.filter(matches).length < count) await changed.promise;
    return items.filter(matches);
  };
  return { items, add, until };
}

/** `rewrite` edits what the server writes, for replies that its SDK would not send. */
async function libraryOverHttp(t, { era = '2025', rewrite = undefined, ...given }) {
  const heard = inbox();
  const options = { ...given, heard: heard.add };
  const sessions = new Map();
  const made = [];
  const modern = createMcpHandler(() => library({ ...options, made, notify: modern.notify }), {
    legacy: 'reject',
  });
  const legacy = async (request) => {
    const id = request.headers.get('mcp-session-id');
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response(null, { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (made) => void sessions.set(made, transport),
    });
    await library(options).connect(transport);
    return transport.handleRequest(request);
  };
  const server = createServer(async (incoming, outgoing) => {
    const stop = new AbortController();
    const { method, headers } = incoming;
    const body = method === 'POST' ? await text(incoming) : undefined;
    outgoing.on('close', () => {
      stop.abort();
      if (body?.includes('resourceSubscriptions')) heard.add({ method: 'resources/unsubscribe' });
    });
    const request = new Request(url, {
      method,
      headers: Object.entries(headers).map(([name, value]) => [name, String(value)]),
      body,
      signal: stop.signal,
    });
    const response = await (era === '2025' ? legacy(request) : modern.fetch(request));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
    if (method === 'GET') heard.add({ method: 'stream' });
    if (!response.body) return outgoing.end();
    return Readable.from(response.body)
      .map((chunk) => rewrite?.(Buffer.from(chunk).toString()) ?? chunk)
      .pipe(outgoing);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  t.after(async () => {
    server.close().closeAllConnections();
    await Promise.all([modern.close(), ...[...sessions.values()].map((one) => one.close())]);
  });
  const sent = (method) => heard.items.filter((one) => one.method === method);
  return { url, heard, sent, sessions };
}

/** A host with a library for each of `servers`, and a way to make clients of its gateway, whose notifications are kept. */
export async function shelf(t, servers, { gateway = {}, ...hostOptions } = {}) {
  const { host, lines } = hostFor(t, hostOptions);
  const libraries = {};
  const join = async (name, { connect = {}, ...options } = {}) => {
    const one = await libraryOverHttp(t, { label: name, ...options });
    const joined = await connectMcp(host, { name, url: one.url, keepSpare: false, ...connect });
    if (options.era !== '2026') await one.heard.until(({ method }) => method === 'stream');
    libraries[name] = { ...one, joined };
  };
  for (const [name, options] of Object.entries(servers)) await join(name, options);
  let served;
  const client = async ({ over = 'http', token = undefined, ...options } = {}) => {
    let transport;
    if (over === 'http') {
      served ??= await serveMcp({ host, ...gateway });
      transport = overHttp({ url: served.url, token: token ?? served.token });
    } else {
      const [input, output] = [new PassThrough(), new PassThrough()];
      await serveMcpStdio({ host, input, output, ...gateway });
      transport = new StdioServerTransport(output, input);
      t.after(() => input.end());
    }
    const made = await clientOver(t, transport, options);
    const notices = inbox();
    made.fallbackNotificationHandler = async (notice) => notices.add(notice);
    const told = (name, count = 1) =>
      notices.until(({ method }) => method === `notifications/${name}`, count);
    const call = (name, args, _meta = undefined) => made.callTool({ name, arguments: args, _meta });
    const read = async (uri) => (await made.readResource({ uri })).contents[0].text;
    const uris = async () => (await made.listResources()).resources.map(({ uri }) => uri);
    /** Gives the function that unsubscribes. */
    const watch = async (uri) => {
      if (options.era === '2026') return (await made.listen({ resourceSubscriptions: [uri] })).close;
      await made.subscribeResource({ uri });
      return () => made.unsubscribeResource({ uri });
    };
    return { mcp: made, transport, notices: notices.items, told, call, read, uris, watch };
  };
  return { host, lines, libraries, join, client };
}
