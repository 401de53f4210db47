import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { scratchFile } from '../command.js';
import { appOf, save, steered } from './running-rig.js';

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
