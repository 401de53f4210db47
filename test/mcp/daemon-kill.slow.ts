import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { ServerClient } from 'capbroker/client';
import { Client } from 'mcp-sdk-1/client/index.js';
import { StreamableHTTPClientTransport } from 'mcp-sdk-1/client/streamableHttp.js';
import { CallToolResultSchema, CreateTaskResultSchema } from 'mcp-sdk-1/types.js';
import { scratchFile, serving } from '../command.js';
import { requestIn } from './daemon-rig.js';
import { allText, filesystem } from './rig.js';

test("an SDK 1 client's task outlives a daemon that is killed, and its tool runs once", async (t) => {
  const config = scratchFile();
  const [folder, token] = [dirname(config), 'a-token-that-is-long-enough-0123456789'];
  const rules = [{ tool: 'write_file', decision: 'ask' }];
  writeFileSync(config, JSON.stringify({ mcpServers: { files: filesystem(folder) }, rules }));
  const life = async () => {
    const flags = ['--config', config, '--store', join(folder, 'store.db'), '--durable', '--token', token];
    const { url, stop } = await serving(t, ['serve', '--port', '0', ...flags]);
    const client = new Client({ name: 'one', version: '1' });
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }));
    t.after(() => client.close());
    return { client, stop, api: new ServerClient({ url, token }) };
  };

  const first = await life();
  const path = join(folder, 'note.txt');
  const params = { name: 'files__write_file', arguments: { path, content: 'once' }, task: {} };
  const { task } = await first.client.request({ method: 'tools/call', params }, CreateTaskResultSchema);
  const { requestId } = await requestIn(first.api);
  await first.stop('SIGKILL');

  const { client, api } = await life();
  const { tasks } = client.experimental;
  assert.equal((await tasks.getTask(task.taskId)).status, 'working');
  assert.ok(!existsSync(path));
  assert.ok(await api.respondToPermission(requestId, 'allow'));
  assert.match(allText(await tasks.getTaskResult(task.taskId, CallToolResultSchema)), /wrote/);
  assert.equal(readFileSync(path, 'utf8'), 'once');
  assert.deepEqual(
    (await tasks.listTasks()).tasks.map(({ status }) => status),
    ['completed'],
  );
  assert.equal((await api.calls()).length, 1);
});
