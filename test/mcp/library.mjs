// An MCP server with resources, prompts, completions and logs, in either revision. Run as a program, it serves stdio.
import { fileURLToPath } from 'node:url';
import { inputRequired, ProtocolError, Server } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';

const text = (value) => ({ content: [{ type: 'text', text: value }] });
const ICONS = [{ src: 'https://example.com/icon.png' }];
const QUESTION = {
  message: 'Who?',
  requestedSchema: { type: 'object', properties: { who: { type: 'string' } } },
};

export const documentsOf = (scheme) => [
  {
    uri: `${scheme}:///docs/a`,
    name: 'a',
    title: 'A',
    icons: ICONS,
    annotations: { priority: 1 },
    _meta: { k: 1 },
  },
  { uri: `${scheme}:///etc/key`, name: 'key' },
];
export const PROMPTS = [
  {
    name: 'greet',
    title: 'Greet',
    icons: ICONS,
    arguments: [{ name: 'who', required: true }],
    _meta: { k: 2 },
  },
  { name: 'odd name' },
];

/** `heard` is given each request. `notify` stands in for a 2026 server over HTTP, which has no connection to tell on. */
export function library({
  label = 'library',
  scheme = 'file',
  hasTools = true,
  heard = (_request) => {},
  notify,
  made = [],
} = {}) {
  const capabilities = {
    ...(hasTools && { tools: {} }),
    resources: { subscribe: true, listChanged: true },
    prompts: { listChanged: true },
    completions: {},
    logging: {},
  };
  const server = new Server(
    { name: label, version: '1' },
    { capabilities, instructions: `Read ${label} first.` },
  );
  const subscribed = new Set();
  const on = (method, handle) =>
    server.setRequestHandler(method, ({ params }, ctx) => {
      heard({ method, ...params });
      return handle(params ?? {}, ctx);
    });
  const tools = {
    async make({ uri, isListed = true }) {
      made.push({ uri, name: 'made', isListed });
      if (isListed) await (notify ? notify.resourcesChanged() : server.sendResourceListChanged());
      return { content: [{ type: 'resource_link', uri, name: 'made' }] };
    },
    async touch({ uri }) {
      if (notify) notify.resourceUpdated(uri);
      else if (subscribed.has(uri) || server.getNegotiatedProtocolVersion() >= '2026')
        await server.sendResourceUpdated({ uri });
      return text('touched');
    },
    async log({ data }, ctx) {
      for (const level of ['debug', 'error']) await ctx.mcpReq.log(level, data, label);
      return text('logged');
    },
    crash: () => process.exit(3),
  };
  if (hasTools) {
    on('tools/list', () => ({
      tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })),
    }));
    on('tools/call', ({ name, arguments: args }, ctx) => tools[name](args, ctx));
  }
  on('resources/list', ({ cursor = '0' }) => {
    const all = [
      ...documentsOf(scheme),
      ...made.filter(({ isListed }) => isListed).map(({ uri, name }) => ({ uri, name })),
    ];
    const next = Number(cursor) + 1;
    return { resources: [all[next - 1]], ...(next < all.length && { nextCursor: String(next) }) };
  });
  on('resources/templates/list', () => ({
    resourceTemplates: [{ uriTemplate: `${scheme}:///{+path}`, name: 'any' }],
  }));
  on('resources/read', ({ uri, _meta }, ctx) => {
    const contents = (...uris) => ({ contents: uris.map((one) => ({ uri: one, text: `${label}: ${one}` })) });
    if (uri.endsWith('/hang'))
      return new Promise((resolve) =>
        ctx.mcpReq.signal.addEventListener('abort', () => resolve(heard({ method: 'cancelled' }))),
      );
    if (uri.endsWith('/ask'))
      return ctx.mcpReq.inputResponses
        ? { contents: [{ uri, text: JSON.stringify(ctx.mcpReq.inputResponses.q.content ?? null) }] }
        : inputRequired({ inputRequests: { q: inputRequired.elicit(QUESTION) } });
    if (uri === `${scheme}:///`) return contents(...documentsOf(scheme).map((one) => one.uri));
    if (uri.endsWith('/broken')) throw new ProtocolError(-32050, 'The disk is gone.', { disk: 2 });
    if (!uri.startsWith(`${scheme}:`) && uri !== `hidden://${label}` && !made.some((one) => one.uri === uri))
      throw new ProtocolError(-32602, `${label} has no such resource`);
    return { ...contents(uri), ...(_meta?.traceparent && { _meta: { traceparent: _meta.traceparent } }) };
  });
  on('resources/subscribe', ({ uri }) => subscribed.add(uri) && {});
  on('resources/unsubscribe', ({ uri }) => {
    subscribed.delete(uri);
    return {};
  });
  on('prompts/list', () => ({ prompts: PROMPTS }));
  on('prompts/get', ({ name, arguments: args }) => ({
    messages: [{ role: 'user', content: { type: 'text', text: `${label}: ${name} ${args?.who}` } }],
  }));
  on('completion/complete', ({ ref }) => ({
    completion: { values: ref.type === 'ref/prompt' ? [ref.name] : ['docs/a', 'etc/key'], total: 2 },
  }));
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (process.argv[2] === '2025') await library().connect(new StdioServerTransport());
  else serveStdio(() => library());
}
