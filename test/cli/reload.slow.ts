import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { SessionClient } from 'capbroker/client';
import { scratchFile } from '../command.js';
import { outcomeOf, raise } from '../sessions/rig.js';
import { appOf, daemonOf, eventually, save, steered } from './running-rig.js';

test('an edit that goes wrong in a running gateway', async (t) => {
  const config = scratchFile({ mcpServers: { s: steered({ MARK: 'old' }) } });
  const app = await appOf(t, ['--config', config]);
  await app.call('s__who');
  const edit = (pattern, mcpServers) => app.says(pattern, () => save(config, { mcpServers }));

  await t.test(
    'a changed server that does not start runs as before, less the tools now excluded',
    async () => {
      await edit(/changed s\./, { s: { command: 'no-such-program' } });
      assert.match(await app.call('s__who'), /^old/);
      await edit(/changed s\./, { s: { command: 'nor-this-one', excludeTools: ['secret'] } });
      assert.match(await app.call('s__who'), /^old/);
      assert.ok(!(await app.names()).includes('s__secret'));
    },
  );

  await t.test('a server that was to be sandboxed does not come back without it', async () => {
    await edit(/changed s\./, { s: { command: 'no-such-program', sandbox: {} } });
    assert.doesNotMatch(await app.call('s__who').catch(String), /^old/);
  });

  await t.test('a server that is removed while it starts runs no call', async () => {
    const gate = scratchFile(undefined, 'gate');
    await edit(/added slow/, { slow: steered({ WAIT_FOR: gate }) });
    const refused = assert.rejects(app.call('slow__who'), /no such tool/);
    await edit(/removed slow/, {});
    writeFileSync(gate, '');
    await refused;
  });

  await t.test('a call that reaches no tool has its line in the log', async () => {
    await assert.rejects(app.call('no\nthing'));
    await app.says(/^capbroker: call "no\\nthing" unknown_tool ran=no session=\S+$/);
  });
});

test('edited secrets and timeouts hold for the next call', async (t) => {
  const library = steered({}, { args: [resolve('test/mcp/library.mjs'), '2025'] });
  const base = { mcpServers: { s: steered(), library }, rules: [{ tool: 's/who', decision: 'ask' }] };
  const config = scratchFile(base);
  const asked = [];
  const onElicit = ({ message }) => {
    asked.push(message.includes('hunter2'));
    return { action: 'decline' };
  };
  const app = await appOf(t, ['--config', config], { onElicit });
  await app.call('s__who', { password: 'hunter2' });
  const more = { secrets: [{ tool: 's/who', args: ['password'] }], timeouts: { timeoutMs: 500 } };
  await t.test('the read of a resource has its line in the log', async () => {
    const { resources } = await eventually(() =>
      app.client.listResources().then((list) => list.resources.length > 0 && list),
    );
    await app.client.readResource({ uri: resources[0].uri });
    await app.says(/call library\/resource:read ok ran=yes/);
  });
  await app.says(/new secrets, timeouts/, () => save(config, { ...base, ...more }));
  await app.call('s__who', { password: 'hunter2' });
  assert.deepEqual(asked, [true, false]);
  const ledger = scratchFile(undefined, 'ledger');
  assert.match(await app.call('s__hold', { ledger, release: `${ledger}.never` }), /outcome_unknown/);
});

test('a waiting call has its line in the log, whether an edit or a crash ends it', async (t) => {
  const asking = { mcpServers: { s: steered() }, rules: [{ decision: 'ask' }] };
  const config = scratchFile(asking);
  const args = ['--config', config, '--store', scratchFile(undefined, 'sessions.db')];
  const first = await daemonOf(t, args);
  const client = await SessionClient.createOrAttach({ url: first.url, token: first.token, id: 's' });
  const request = await raise(client, 'who', {});
  await raise(client, 'secret', {});
  const rules = [{ tool: 'who', decision: 'deny' }, ...asking.rules];
  await first.says(/call s\/who denied ran=no/, () => save(config, { ...asking, rules }));
  assert.equal((await outcomeOf(client, request)).error.code, 'denied');
  const told = [];
  await client.respondToPermission(request.requestId, 'allow', { onLate: (why) => told.push(why) });
  assert.match(told.join(), /withdrawn: .*rule/);
  await first.stop('SIGKILL');
  await (await daemonOf(t, args)).says(/call s\/secret \w+ ran=no caller=server-token session=s$/);
});
