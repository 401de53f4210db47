import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { getRequestListener } from '@hono/node-server';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { connectMcp } from 'capbroker/mcp';
import { aborted, deferred, failureOf, textOf } from '../rig.js';
import { hostFor } from './rig.js';

/** A 2026 server whose one tool, `work`, is always a task. The 2025 kind is in real-servers.slow.ts. */
async function taskHost(t, work, options = {}) {
  const { host } = hostFor(t);
  const store = new InMemoryTaskStore();
  const handler = createMcpHandler(() => {
    const tasks = new TasksExtension(store, { defaultPollIntervalMs: 1 });
    const server = new McpServer({ name: 't', version: '1' }, { extensions: [tasks] });
    server.registerTool('work', {}, async (ctx) => {
      const task = await tasks.create(ctx);
      void work(store.handle(task.taskId));
      return task;
    });
    return server;
  });
  const http = createServer(
    getRequestListener((request) => handler.fetch(request), { overrideGlobalObjects: false }),
  );
  t.after(() => store.close() ?? http.close().closeAllConnections());
  await once(http.listen(0, '127.0.0.1'), 'listening');
  await connectMcp(host, { name: 't', url: `http://127.0.0.1:${http.address().port}`, ...options });
  return host;
}

test("a task reports its status, asks its form once, and is given the call's folder", async (t) => {
  const work = async (task) => {
    await task.status('thinking');
    const requestedSchema = { type: 'object', properties: { v: { type: 'string' } } };
    const { form, where } = await task.requireInput({
      form: { method: 'elicitation/create', params: { message: '?', requestedSchema } },
      where: { method: 'roots/list' },
    });
    await task.complete({ content: [{ type: 'text', text: `${form.content.v} ${where.roots[0].uri}` }] });
  };
  const host = await taskHost(t, work, { hostPathAccess: 'cwd' });
  const seen = [];
  const result = await host.call(
    'work',
    {},
    {
      cwd: resolve('test'),
      onProgress: ({ message }) => seen.push(message),
      onInteraction: () => seen.push('form') && { action: 'accept', values: { v: 'yes' } },
    },
  );
  assert.deepEqual([textOf(result), seen], [`yes ${pathToFileURL('test')}`, ['thinking', 'form']]);
});

test('a task that fails says why', async (t) => {
  const host = await taskHost(t, (task) => task.fail({ code: -32603, message: 'out of cheese' }));
  const { code, ran, message } = await failureOf(host.call('work'));
  assert.deepEqual([code, ran], ['provider_failed', 'yes']);
  assert.match(message, /out of cheese/);
});

test('a cancel stops the task', async (t) => {
  const started = deferred();
  const host = await taskHost(t, (task) => task.status('started').then(() => started.resolve(task.signal)));
  const stop = new AbortController();
  const error = await failureOf(
    host.call('work', {}, { signal: stop.signal, onProgress: () => stop.abort() }),
  );
  assert.equal(error.reason, 'cancelled');
  await aborted(await started.promise);
});
