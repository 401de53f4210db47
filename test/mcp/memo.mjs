// A 2025 MCP server that remembers a value and a root for each connection. Run as a program, it serves stdio.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const text = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

/** Gives the function that takes one connection's messages. `roots` is `follow`, `once` or `per-call`. */
export function memo({ id: connection, roots, onRun = () => {} }) {
  const replies = new Map();
  const state = { connection, value: null };
  const ask = (send, method, params) =>
    new Promise((resolve) => {
      replies.set(`q${replies.size}`, resolve);
      send({ id: `q${replies.size - 1}`, method, params });
    });
  const readRoots = async (send) => {
    state.roots = (await ask(send, 'roots/list')).result?.roots.map(({ uri }) => uri) ?? 'refused';
  };
  const tools = {
    async memo({ set = state.value }, send) {
      const was = state.value;
      state.value = set;
      if (roots === 'per-call') await readRoots(send);
      return text({ ...state, was });
    },
    hang: (_args, send, progressToken) =>
      new Promise(() => send({ method: 'notifications/progress', params: { progressToken, progress: 1 } })),
    ask: async (_args, send) => text((await ask(send, 'elicitation/create', { message: '?' })).result),
    crash: () => process.exit(3),
    grow(_args, send) {
      tools.grown = () => text('grown');
      send({ method: 'notifications/tools/list_changed' });
      return text('growing');
    },
  };
  const methods = {
    initialize: () => ({
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'memo', version: '1' },
    }),
    ping: () => ({}),
    'tools/list': () => ({
      tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })),
    }),
    async 'tools/call'({ name, arguments: args, _meta }, send) {
      await onRun(args);
      return tools[name](args, send, _meta?.progressToken);
    },
  };
  return async (message, send) => {
    const { id, method, params } = message;
    if (!method) return replies.get(id)(message);
    if (method === 'notifications/initialized' && ['follow', 'once'].includes(roots)) return readRoots(send);
    if (method === 'notifications/roots/list_changed' && roots === 'follow') return readRoots(send);
    if (methods[method]) return send({ id, result: await methods[method](params, send) });
    if (id !== undefined) send({ id, error: { code: -32601, message: 'Method not found' } });
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (process.env.LOCK) await once(createServer().listen(Number(process.env.LOCK), '127.0.0.1'), 'listening');
  console.error(`started ${process.pid}`);
  const take = memo({ id: process.pid, roots: process.env.ROOTS });
  const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
  createInterface(process.stdin)
    .on('line', (line) => take(JSON.parse(line), send))
    .on('close', () => process.exit());
}
