// A provider on a local socket: heartbeat, resume, and a host that is killed.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { connectProvider, createHost } from 'capbroker';
import { SessionClient } from 'capbroker/client';
import { dial } from '#transport';
import { scratchFile } from '../command.js';
import { deferred, textOf } from '../rig.js';
import { accept, outcomeOf, raise, TARGET_FORM } from '../sessions/rig.js';
import { until } from './rig.js';

const newPath = () => scratchFile(undefined, 's.sock');

/** Runs a script with the package as it ships, until it prints. */
async function script(t, source, ...args) {
  const child = spawn(process.execPath, ['-e', source, ...args], { stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => child.kill('SIGKILL'));
  return { child, printed: String((await once(child.stdout, 'data'))[0]) };
}

test('a call goes on through a dropped socket, and a provider that closes is noticed at once', async (t) => {
  const host = createHost({ limits: { resumeGraceMs: 600_000 } });
  t.after(() => host.close());
  const { url, token } = await host.listen({ socketPath: newPath() });
  const [channels, began, finish] = [[], deferred(), deferred()];
  const run = t.mock.fn(() => began.resolve() ?? finish.promise);
  const provider = await connectProvider({
    name: 'p',
    token,
    tools: [{ name: 'work', run }],
    dial: async (signal) => channels[channels.push(await dial(url, { signal })) - 1],
  });
  t.after(() => provider.close());
  const call = host.call('work');
  await began.promise;
  channels[0].destroy();
  finish.resolve('done');
  assert.deepEqual([textOf(await call), run.mock.callCount(), channels.length], ['done', 1, 2]);
  await provider.close();
  await until(() => host.providers().length === 0);
});

test('a frozen provider is noticed by its silence', async (t) => {
  const host = createHost({ limits: { heartbeatMs: 100, resumeGraceMs: 100 } });
  t.after(() => host.close());
  const { url, token } = await host.listen({ socketPath: newPath() });
  const provides = `
    const [, url, token] = process.argv;
    const run = () => process.kill(process.pid, 'SIGSTOP');
    require('capbroker').connectProvider({ url, token, name: 'p', tools: [{ name: 'freeze', run }] }).then(() => console.log());`;
  await script(t, provides, '--', url, token);
  await assert.rejects(host.call('freeze', {}, { timeoutMs: 5_000 }), {
    code: 'outcome_unknown',
    message: /heartbeatMs/,
  });
});

test('a host that was killed listens on the same path, and the same form is answered', async (t) => {
  const hosts = `
    const [, socketPath, store] = process.argv;
    const host = require('capbroker').createHost();
    host.listen({ socketPath, token: 'own' })
      .then(() => require('capbroker/session').serveSessions({ host, store, durable: true }))
      .then(({ url, token }) => console.log(JSON.stringify({ url, token })));`;
  const [path, store] = [newPath(), scratchFile(undefined, 'sessions.db')];
  const start = async () => {
    const { child, printed } = await script(t, hosts, path, store);
    return { child, client: await SessionClient.createOrAttach({ ...JSON.parse(printed), id: 's' }) };
  };
  const first = await start();
  const run = t.mock.fn((_args, ctx) => ctx.ask(TARGET_FORM));
  const tools = [{ name: 'ask', run }];
  const provider = await connectProvider({ url: `unix:${path}`, token: 'own', name: 'p', tools });
  t.after(() => provider.close());
  const form = await raise(first.client);
  first.child.kill('SIGKILL');
  await once(first.child, 'exit');

  const { client } = await start();
  await client.answer(form.interactionId, accept('here'));
  const { result } = await outcomeOf(client, form);
  assert.deepEqual([result.structuredContent, run.mock.callCount()], [accept('here'), 1]);
});
