import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createHost } from 'capbroker';
import { IDLE } from '../rig.js';

const reference = (name, ...args) => ({
  command: process.execPath,
  args: [resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
});

export const EVERYTHING = reference('everything', 'stdio');
export const filesystem = (folder) => reference('filesystem', folder);
/** A 2025 server that does what SDKs would not let it. */
export const quirky = (...args) => ({
  command: process.execPath,
  args: [resolve('test/mcp/quirky-server.mjs'), ...args],
});

export const ERAS = { 2025: 'legacy', 2026: { pin: '2026-07-28' } };

/** A host that must hold nothing once the test has closed it. `lines` is its log. */
export function hostFor(t, options = {}) {
  const lines = [];
  const log = (line) => lines.push(line);
  const host = createHost({ logger: { info: log, warn: log, error: log }, ...options });
  t.after(async () => {
    await host.close();
    assert.deepEqual(host.stats(), IDLE);
  });
  return { host, lines };
}

/** The SDK's client. It declares elicitation only if there is an `onElicit`. */
export async function clientOver(
  t,
  transport,
  { era = '2025', onElicit, elicitation = { form: {}, url: {} }, ...options } = {},
) {
  const client = new Client(
    { name: 'tester', version: '1' },
    { capabilities: onElicit ? { elicitation } : {}, versionNegotiation: { mode: ERAS[era] }, ...options },
  );
  if (onElicit)
    client.setRequestHandler('elicitation/create', ({ params }, ctx) => onElicit(params, ctx.mcpReq.signal));
  t.after(() => client.close());
  await client.connect(transport);
  return client;
}

export const overHttp = ({ url, token }) =>
  new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: { authorization: `Bearer ${token}` } },
  });

export const allText = ({ content }) => content.map(({ text }) => text).join('\n');

export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
