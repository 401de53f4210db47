// A small 2025 MCP server. It does not answer `initialize` until the file in WAIT_FOR is there.
import { appendFileSync, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const { WAIT_FOR, MARK = '' } = process.env;
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const until = async (file) => {
  while (!existsSync(file)) await sleep(10);
};
const replies = new Map();

const tools = {
  who: () => `${MARK} ${process.pid}`,
  secret: () => 'secret',
  async hold({ ledger, release }, progressToken) {
    appendFileSync(ledger, 'ran\n');
    if (progressToken !== undefined)
      send({ method: 'notifications/progress', params: { progressToken, progress: 1 } });
    await until(release);
    return MARK;
  },
  async ask() {
    const id = `ask${replies.size}`;
    const requestedSchema = { type: 'object', properties: { v: { type: 'string' } } };
    send({ id, method: 'elicitation/create', params: { message: '?', requestedSchema } });
    return `${MARK} ${(await new Promise((resolve) => replies.set(id, resolve)))?.content?.v}`;
  },
  'odd.name': () => 'odd',
};

const methods = {
  async initialize() {
    if (WAIT_FOR) await until(WAIT_FOR);
    return {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 's', version: '1' },
    };
  },
  ping: () => ({}),
  'tools/list': () => ({
    tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })),
  }),
  'tools/call': async ({ name, arguments: args, _meta }) => ({
    content: [{ type: 'text', text: await tools[name](args, _meta?.progressToken) }],
  }),
};

createInterface(process.stdin)
  .on('close', () => process.exit())
  .on('line', async (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (!method) replies.get(id)?.(result);
    else if (methods[method]) send({ id, result: await methods[method](params) });
    else if (id !== undefined) send({ id, error: { code: -32601, message: 'No such method' } });
  });
