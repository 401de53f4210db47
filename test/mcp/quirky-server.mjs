// A 2025 MCP server on stdio, written against the wire, with the habits of real ones that no SDK would allow.
import { appendFileSync, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const text = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
const [replies, cancelled] = [new Map(), []];
const elicit = (params) =>
  new Promise((resolve) => {
    const id = `ask${replies.size}`;
    replies.set(id, resolve);
    send({ id, method: 'elicitation/create', params });
  });
let askLate;

const tools = {
  pid: () => text(process.pid),
  ask: async ({ message = '?', schema }) =>
    text(
      await elicit({
        message,
        requestedSchema: schema ?? { type: 'object', properties: { v: { type: 'string' } } },
      }),
    ),
  hang(_args, progressToken) {
    askLate = () => elicit({ message: 'from a cancelled call', requestedSchema: {} });
    send({ method: 'notifications/progress', params: { progressToken, progress: 0.5 } });
    return new Promise(() => {});
  },
  wake: async () => text((await askLate?.()) ?? 'not here'),
  cancelled: () => text(cancelled),
  crash({ ledger }) {
    appendFileSync(ledger, 'ran\n');
    console.error('out of cheese');
    process.exit(3);
  },
  big: ({ bytes }) => ({
    content: [{ type: 'audio', mimeType: 'audio/wav', data: Buffer.alloc(bytes, 7).toString('base64') }],
  }),
  grow() {
    tools.grown = () => text('grown');
    send({ method: 'notifications/tools/list_changed' });
    return text('growing');
  },
  'odd.name/with spaces': () => text('reached'),
};

const properties = {
  slow: { type: 'string', pattern: '^(a+)+$' },
  python: { pattern: '(?P<x>\\_)' },
  key: { writeOnly: true },
};
const inputSchema = { type: 'object', properties };

const methods = {
  initialize: () => ({
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'quirky', version: '1' },
  }),
  'tools/list'({ cursor = '0' } = {}) {
    const good = Object.keys(tools).map((name) => ({
      name,
      inputSchema,
      description: existsSync(process.env.CHANGED_IF ?? '') ? 'Changed' : undefined,
      annotations: { readOnlyHint: true },
    }));
    const all = [{ name: 'bad', inputSchema: { type: 'array' } }, ...good];
    const next = Number(cursor) + 3;
    return { tools: all.slice(next - 3, next), nextCursor: next < all.length ? String(next) : undefined };
  },
  'tools/call': ({ name, arguments: args, _meta }) => tools[name](args, _meta?.progressToken),
};

console.log('Starting up!');
createInterface(process.stdin).on('line', async (line) => {
  const { id, method, params, result, error } = JSON.parse(line);
  if (method === 'notifications/cancelled') console.error('cancelled', cancelled.push(params.requestId));
  else if (method === undefined) replies.get(id)(result ?? error);
  else if (methods[method]) send({ id, result: await methods[method](params) });
  else if (id !== undefined && process.argv.includes('fragile')) process.exit(1);
  else if (id !== undefined) send({ id, error: { code: -32601, message: 'Method not found' } });
});
