import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { modelSafeName } from 'capbroker/host';
import { CLI, capbroker, scratchFile } from '../command.js';
import { clientOver, isAlive, overHttp } from '../mcp/rig.js';
import { appOf, daemonOf, eventually, save, steered, using } from './running-rig.js';

const RELOADED = /config was reloaded/;
const pidIn = (who) => Number(who.split(' ')[1]);

test('a server that has not started holds up no greeting; its call waits, and it joins by list_changed', async (t) => {
  const gate = scratchFile(undefined, 'gate');
  const config = scratchFile({
    mcpServers: { quick: steered(), slow: steered({ WAIT_FOR: gate, MARK: 'late' }) },
  });
  const app = await appOf(t, ['--config', config]);
  const late = app.call('slow__who');
  await app.call('quick__who');
  const { changes } = app;
  writeFileSync(gate, '');
  assert.match(await late, /^late/);
  await eventually(() => app.changes > changes);
  assert.ok((await app.names()).includes('slow__who'));
});

test("a daemon's /mcp does not wait for a slow server, and its sessions API does", async (t) => {
  const gate = scratchFile(undefined, 'gate');
  const { url, token, stop } = await daemonOf(t, []);
  await stop();
  const config = scratchFile({ mcpServers: { slow: steered({ WAIT_FOR: gate }) } });
  const ready = daemonOf(t, ['--config', config, '--port', new URL(url).port, '--token', token]);
  await eventually(() => fetch(url).catch(() => false));
  const tools = capbroker(['tools', '--url', url, '--token', token]);
  await clientOver(t, overHttp({ url: `${url}/mcp`, token }));
  writeFileSync(gate, '');
  assert.match((await tools).stdout, /slow\/who/);
  await ready;
});

test('an edit is applied to a running gateway', async (t) => {
  const real = scratchFile({
    mcpServers: { kept: steered(), moved: steered({ MARK: 'old' }), gone: steered({ MARK: 'gone' }) },
  });
  const link = scratchFile(undefined, '.mcp.json');
  symlinkSync(real, link);
  const answers = [];
  const app = await appOf(t, ['--config', link], {
    onElicit: () => new Promise((answer) => answers.push(answer)),
  });
  const [kept, moved, gone] = await Promise.all(
    ['kept', 'moved', 'gone'].map((name) => app.call(`${name}__who`)),
  );
  const mcpServers = { kept: steered(), moved: steered({ MARK: 'new' }), added: steered() };
  const rules = [{ tool: 'kept/secret', decision: 'deny' }];

  await t.test(
    'servers that are changed or removed finish their calls and forms, and the others are left alone',
    async () => {
      const [ledger, release] = [scratchFile(undefined, 'ledger'), scratchFile(undefined, 'release')];
      const [held, asking] = [app.call('gone__hold', { ledger, release }), app.call('moved__ask')];
      await eventually(() => existsSync(ledger) && answers.length === 1);
      const told = await app.says(RELOADED, () => save(real, { mcpServers, rules }));
      assert.match(told, /added added; changed moved; removed gone; new rules/);
      assert.match(await app.call('moved__who'), /^new/);
      await app.call('added__who');
      await assert.rejects(app.call('gone__who'), /no such tool/);
      assert.match(await app.call('kept__secret'), /\(denied\)/);
      writeFileSync(release, '');
      answers.pop()({ action: 'accept', content: { v: 'yes' } });
      assert.deepEqual(await Promise.all([held, asking]), ['gone', 'old yes']);
      await eventually(() => !isAlive(pidIn(moved)) && !isAlive(pidIn(gone)));
      assert.match(await app.call('moved__who'), /^new/);
      assert.deepEqual([await app.call('kept__who'), readFileSync(ledger, 'utf8')], [kept, 'ran\n']);
    },
  );

  await t.test('nothing of a bad edit is applied, and its place is named', async () => {
    const edits = [
      ['{ "mcpServers": {', /\.mcp\.json:1:\d+: /],
      ['', /is empty, as if half saved/],
      [{ mcpServers: { ...mcpServers, kept: { args: [] } } }, /\.mcp\.json:3: mcpServers\.kept/],
    ];
    for (const [content, reason] of edits) {
      await app.says(reason, () => save(real, content));
      assert.match(await app.call('kept__secret'), /\(denied\)/);
    }
    assert.equal(await app.call('kept__who'), kept);
    await app.says(RELOADED, () => save(real, { mcpServers }));
    assert.equal(await app.call('kept__secret'), 'secret');
  });

  await t.test(
    'a file beside it that restricts a server counts, though it was not there at the start',
    async () => {
      const folder = join(dirname(link), '.claude');
      mkdirSync(folder);
      await app.says(/changed added\./, () =>
        save(join(folder, 'settings.json'), { permissions: { deny: ['mcp__added__secret'] } }),
      );
      await app.call('added__who');
      assert.ok(!(await app.names()).includes('added__secret'));
    },
  );

  await t.test('SIGHUP reloads, and stops nothing', async () => {
    await app.says(RELOADED, () => process.kill(app.pid, 'SIGHUP'));
    assert.equal(await app.call('kept__who'), kept);
  });

  await t.test('each call has had one line', () => {
    const lines = app.lines.filter((line) => line.includes('gone/hold'));
    assert.match(lines.join('\n'), /^capbroker: call gone\/hold ok ran=yes ms=\d+ session=\S+$/);
  });
});

test('a daemon follows its config', async (t) => {
  const users = { ada: { token: 'ada-token', roles: ['call'] }, bo: { token: 'bo-token', roles: ['call'] } };
  const base = { mcpServers: { s: steered() }, users };
  const config = scratchFile({ ...base, clients: [{ user: 'bo', includeTools: ['s/who'] }] });
  const daemon = await daemonOf(t, ['--config', config, '--log', 'json']);
  const as = async (token) => using(await clientOver(t, overHttp({ url: `${daemon.url}/mcp`, token })));
  const [ada, bo] = await Promise.all([as('ada-token'), as('bo-token')]);

  await t.test('it chooses the tools that each client sees', async () => {
    assert.deepEqual(await bo.names(), ['s__who']);
    assert.ok((await ada.names()).includes('s__secret'));
  });

  await t.test('its log is JSON, says who and how, and holds no arguments', async () => {
    await ada.call('s__who', { password: 'hunter2' });
    const { time, sessionId, invocationId, durationMs, ...entry } = JSON.parse(await daemon.says(/"call"/));
    assert.deepEqual(entry, {
      level: 'info',
      event: 'call',
      provider: 's',
      tool: 'who',
      caller: 'ada',
      outcome: 'ok',
      ran: 'yes',
    });
    assert.ok(Date.parse(time) && sessionId && invocationId && durationMs >= 0);
  });

  await t.test('users and views change, with a save in two writes', async () => {
    const text = JSON.stringify({
      ...base,
      users: { ada: users.ada, cy: { token: 'cy-token', roles: ['call'] } },
      clients: [{ name: 'Test*', excludeTools: ['secret'] }],
    });
    const told = await daemon.says(RELOADED, () => {
      writeFileSync(config, text.slice(0, 40));
      appendFileSync(config, text.slice(40));
    });
    assert.match(JSON.parse(told).message, /new users, clients/);
    await assert.rejects(bo.names(), /token is missing or wrong/);
    const names = await (await as('cy-token')).names();
    assert.ok(names.includes('s__who') && !names.includes('s__secret'));
  });

  await t.test('call and explain take the names that the gateway shows', async () => {
    const hashed = modelSafeName({ provider: 's', name: 'odd.name' });
    const outputs = await Promise.all([
      capbroker(['call', 's__secret', '--url', daemon.url, '--token', daemon.token]),
      capbroker(['call', hashed, '--config', config]),
      capbroker(['explain', hashed, '--config', config]),
    ]);
    assert.deepEqual(
      outputs.map(({ stdout }) => stdout.split('\n')[0]),
      ['secret', 'odd', 's/odd.name: allow'],
    );
  });
});

test('a stderr that nobody reads holds up neither calls nor the end', async () => {
  const config = scratchFile({ mcpServers: { s: steered() }, rules: [{ decision: 'deny' }] });
  const child = spawn(process.execPath, [CLI, 'mcp', '--config', config, '--log', 'json']);
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'deaf', version: '1' };
  send({
    id: 0,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
  });
  let replies = 0;
  for await (const line of createInterface(child.stdout)) {
    if (!('id' in JSON.parse(line))) continue;
    if (++replies > 2_000) break;
    send({ id: replies, method: 'tools/call', params: { name: 's__who' } });
  }
  child.stdin.end();
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});

const hasScript = process.platform === 'linux' && !spawnSync('script', ['--version']).error;

test('closing its terminal stops it, though SIGHUP alone does not', { skip: !hasScript }, async (t) => {
  const command = `echo pid $$; exec '${process.execPath}' '${CLI}' serve --store :memory: --config '${scratchFile({ rules: [] })}'`;
  const terminal = spawn('script', ['-qc', command, '/dev/null']);
  let screen = '';
  terminal.stdout.on('data', (chunk) => {
    screen += chunk;
  });
  const pid = Number((await eventually(() => /pid (\d+)/.exec(screen)))[1]);
  // With its parent gone, it may be left for a while as a zombie.
  const runs = () => isAlive(pid) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  t.after(() => runs() && process.kill(pid, 'SIGKILL'));
  await eventually(() => /Tools/.test(screen));
  process.kill(pid, 'SIGHUP');
  await eventually(() => RELOADED.test(screen));
  terminal.kill('SIGKILL');
  await eventually(() => !runs());
});

test('a call that waits for approval while its server is changed runs on the one that was approved', async (t) => {
  const configWith = (MARK) => ({ mcpServers: { s: steered({ MARK }) }, rules: [{ decision: 'ask' }] });
  const config = scratchFile(configWith('old'));
  const answers = [];
  const app = await appOf(t, ['--config', config], {
    onElicit: () => new Promise((answer) => answers.push(answer)),
  });
  const waiting = app.call('s__who');
  const answer = await eventually(() => answers[0]);
  await app.says(/changed s\./, () => save(config, configWith('new')));
  answer({ action: 'accept', content: { allow: true } });
  assert.match(await waiting, /^old/);
});
