import assert from 'node:assert/strict';
import { connectProvider, createHost } from 'capbroker';
import { ServerClient } from 'capbroker/client';
import * as z from 'zod';
import { serveDaemon } from '../../packages/cli/src/serve/daemon.js';
import { aborted, IDLE } from '../rig.js';
import { clientOver, overHttp } from './rig.js';

const ROLES = { ann: ['call'], bob: ['call'], cy: ['approve'], dee: ['call', 'approve'] };

/** Each person's token is their name. */
export const authenticate = ({ token }) => ROLES[token] && { id: token, roles: ROLES[token] };

export const NAME_FORM = {
  message: 'Who?',
  fields: [{ kind: 'string', name: 'name', label: 'It', required: true }],
};

/** Provider `p`, whose `pay` needs permission. `runs` has the session of each run. */
export async function hostWithTools({ tools = [], ...options } = {}) {
  const runs = [];
  const host = createHost({ rules: [{ tool: 'pay', decision: 'ask' }], ...options });
  const counted = (name, run) => ({
    name,
    run(args, ctx) {
      runs.push(ctx.sessionId);
      return run(args, ctx);
    },
  });
  const own = [
    counted('echo', () => 'echoed'),
    counted('pay', () => 'paid'),
    counted('greet', async (_args, ctx) => `Hello, ${(await ctx.ask(NAME_FORM)).values?.name}`),
    counted('hang', (_args, { signal }) => aborted(signal).then(() => Promise.reject(signal.reason))),
  ];
  await connectProvider({ host, name: 'p', tools: [...own, ...tools] });
  return { host, runs };
}

/** What `capbroker serve` runs, in this process. */
export async function daemonFor(t, { mcp = {}, host: hostOptions, ...options } = {}) {
  const { host, runs } = await hostWithTools(hostOptions);
  const server = await serveDaemon({ host, authenticate, ...options }, mcp);
  const stop = () => server.close().then(() => host.close());
  t.after(async () => {
    await stop();
    assert.deepEqual(host.stats(), IDLE);
  });
  const url = `${server.url}/mcp`;
  const api = (token = server.token) => new ServerClient({ url: server.url, token });
  const connect = (token = server.token, settings = {}) => clientOver(t, overHttp({ url, token }), settings);
  return { host, runs, server, url, api, connect, stop };
}

/** Asks until there is something, since what another process or request does gives no sign here. */
export async function eventually(ask) {
  for (let tries = 0; tries < 1_000; tries++) {
    const found = await ask();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
  assert.fail(`It never came to be: ${ask}`);
}

export const requestIn = (api) => eventually(async () => (await api.inbox()).permissions[0]);

/** The requests of a 2025 client about tasks, which SDK 2 has no methods for. */
export function tasksOf(client) {
  const send = (method, params, options) => client.request({ method, params }, z.looseObject({}), options);
  const about = (method) => (taskId, options) => send(`tasks/${method}`, { taskId }, options);
  return {
    start: async (name) => (await send('tools/call', { name: `p__${name}`, task: {} })).task.taskId,
    list: (cursor) => send('tasks/list', { cursor }),
    get: about('get'),
    result: about('result'),
    cancel: about('cancel'),
    until: (taskId, status) =>
      eventually(async () => {
        const task = await about('get')(taskId);
        return task.status === status && task;
      }),
  };
}
