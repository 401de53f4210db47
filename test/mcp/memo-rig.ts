import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { deferred, failureOf, textOf } from '../rig.js';
import { memo } from './memo.mjs';

export const memoChild = (env = {}) => ({
  command: process.execPath,
  args: [resolve('test/mcp/memo.mjs')],
  env,
});

/** `intercept` may answer a POST in the server's place, and then returns something. `until` waits on its state. */
export async function memoOverHttp(t, options = {}) {
  let changed = deferred();
  const state = { sessions: new Map(), made: 0, most: 0, intercept: undefined };
  const handle = async (request, response) => {
    let id = request.headers['mcp-session-id'];
    if (request.method === 'DELETE') return response.writeHead(state.sessions.delete(id) ? 200 : 404).end();
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = await json(request);
    if (await state.intercept?.(message, response, id)) return undefined;
    if (message.method === 'initialize') {
      id = `m${++state.made}`;
      state.sessions.set(id, memo({ id, ...options }));
      state.most = Math.max(state.most, state.sessions.size);
    }
    const take = state.sessions.get(id);
    if (!take) return response.writeHead(id ? 404 : 400).end('no such session');
    if (!message.method || message.id === undefined)
      return take(message, () => {}) && response.writeHead(202).end();
    response.writeHead(200, { 'content-type': 'text/event-stream', 'mcp-session-id': id });
    await take(message, (one) => response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', ...one })}\n\n`));
    return response.end();
  };
  const server = createServer(async (request, response) => {
    await handle(request, response).catch(() => response.destroy());
    changed.resolve();
    changed = deferred();
  });
  const close = () => server.close().closeAllConnections();
  t.after(close);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const until = async (holds) => {
    while (!holds()) await changed.promise;
  };
  return Object.assign(state, { url: `http://127.0.0.1:${server.address().port}/mcp`, until, close });
}

/** What the server remembers for a session, and whether the result tells of a restart. */
export async function recall(host, sessionId, set, options = {}) {
  const result = await host.call('memo', { set }, { sessionId, ...options });
  return { ...JSON.parse(textOf(result)), restarted: /was restarted/.test(result.content[1]?.text) };
}

/** Starts a call that waits until `stop` is aborted. */
export async function hanging(host, sessionId, options = {}) {
  const [stop, started] = [new AbortController(), deferred()];
  const ended = failureOf(
    host.call('hang', {}, { sessionId, signal: stop.signal, onProgress: started.resolve, ...options }),
  );
  await started.promise;
  return { stop, ended };
}
