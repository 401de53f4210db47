import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { SessionClient } from 'capbroker/client';
import { inApp, setUpWine, skip, tearDownWine, windowsHost } from './wine.js';

const direct = { name: 'p', command: 'node', args: [inApp('provider.mjs')] };
const shimmed = { name: 'p', command: 'provider' };
const timeout = 60_000;
const allGone = (peers) => Promise.all(peers.map(({ gone }) => gone));

describe('Windows Node, under Wine', { skip }, () => {
  before(setUpWine);
  after(tearDownWine);

  test('a shim is found on PATH and gets its arguments, and closing leaves nothing', {
    timeout,
  }, async (t) => {
    const { ask, log, exited } = await windowsHost(t);
    const args = ['two words', 'C:\\path\\file', '--flag=1'];
    await ask('spawn', { ...shimmed, args });
    await ask('spawn', { ...direct, name: 'q', env: { TIMER: '1' } });
    assert.deepEqual(await ask('processes'), ['cmd.exe', 'node.exe', 'powershell.exe']);
    await ask('closeOne', 'q');
    assert.deepEqual((await ask('call', 'p/about')).args, args);
    await ask('close');
    assert.deepEqual(await ask('processes'), []);
    await ask('leave');
    assert.deepEqual(await exited, [0, null]);
    assert.doesNotMatch(log(), /warn:/);
  });

  test('a missing command fails at once, whatever its stopMs', { timeout }, async (t) => {
    const { ask } = await windowsHost(t);
    await assert.rejects(ask('spawn', { name: 'p', command: 'missing', stopMs: 600_000 }), {
      code: 'start_failed',
    });
  });

  test('names of variables ignore case, and a shim starts with nothing inherited', { timeout }, async (t) => {
    const { ask } = await windowsHost(t, { env: { MY_SECRET: 's', OTHER: 'o' } });
    const variables = async (name, options) => {
      await ask('spawn', { ...shimmed, name, ...options });
      const { env } = await ask('call', `${name}/about`);
      return Object.fromEntries(Object.entries(env).map(([key, value]) => [key.toUpperCase(), value]));
    };
    const laid = await variables('laid', { env: { My_Secret: null, Path: `C:\\added;${inApp('')}` } });
    assert.deepEqual([laid.MY_SECRET, laid.OTHER, laid.PATH], [undefined, 'o', `C:\\added;${inApp('')}`]);
    const bare = await variables('bare', { inheritEnv: ['test_port'] });
    assert.deepEqual([bare.MY_SECRET, bare.OTHER], [undefined, undefined]);
  });

  test('a provider connects by a named pipe', { timeout }, async (t) => {
    const { ask, seen } = await windowsHost(t);
    const pipe = '\\\\.\\pipe\\capbroker-test';
    await ask('listen', pipe);
    assert.equal((await ask('call', 'about')).env.HOST_URL, `unix:${pipe}`);
    await ask('close');
    await (await seen('provider')).gone;
  });

  test('a tool has stopMs to clean up', { timeout }, async (t) => {
    const { ask, seen } = await windowsHost(t);
    await ask('spawn', { ...shimmed, stopMs: 600_000 });
    await ask('begin', 'tidy');
    await ask('close');
    assert.equal((await (await seen('provider')).lines.next()).value, 'tidied');
  });

  test('a store is refused to a second host, and outlives a killed one', { timeout }, async (t) => {
    const [first, second] = await Promise.all([windowsHost(t), windowsHost(t)]);
    const store = inApp('data\\sessions.db');
    await first.ask('spawn', direct);
    // The client runs on Linux, since Node's fetch cannot connect under Wine 8.
    const open = async ({ ask }) =>
      SessionClient.createOrAttach({ ...(await ask('openStore', store)), id: 'main' });
    const session = await open(first);
    const result = await session.run('about', {}, { callId: 'finished' });
    await new Promise((onProgress) => {
      session.run('tidy', {}, { callId: 'running', onProgress, signal: t.signal }).catch(() => {});
    });
    await assert.rejects(open(second), /another/);
    await first.ask('die');
    await first.exited;
    for (const _ of ['after the kill', 'after a close']) {
      const again = await open(second);
      assert.deepEqual(await again.run('about', {}, { callId: 'finished' }), result);
      await assert.rejects(again.run('tidy', {}, { callId: 'running' }), { code: 'outcome_unknown' });
      await second.ask('closeStore');
    }
  });

  const children = {
    'a Node child': [direct, []],
    'a batch file': [{ name: 'p', command: 'launcher' }, ['launched']],
  };
  const endings = {
    'the host closes': (ask) => ask('close'),
    'the child crashes': (ask) => assert.rejects(ask('call', 'crash'), { code: 'outcome_unknown' }),
    'the host is killed': (ask) => ask('die'),
  };
  for (const [kind, [options, more]] of Object.entries(children)) {
    for (const [when, end] of Object.entries(endings)) {
      test(`nothing that ${kind} started is left when ${when}`, { timeout }, async (t) => {
        const { ask, seen } = await windowsHost(t);
        await ask('spawn', { ...options, env: { TIMER: '1' } });
        await ask('call', 'descendants');
        const peers = await Promise.all(['provider', 'shelled', 'detached', ...more].map(seen));
        await end(ask);
        await allGone(peers);
      });
    }
  }

  test('a shimmed program that is no provider ends with its killed host', { timeout }, async (t) => {
    const { ask, seen } = await windowsHost(t);
    await ask('beginSpawn', { name: 'p', command: 'linger', args: ['mute'] });
    const { gone } = await seen('mute');
    await ask('die');
    await gone;
  });

  describe('with no PowerShell, and a taskkill that fails', () => {
    test('closing ends the child all the same, and warns', { timeout }, async (t) => {
      const { ask, log } = await windowsHost(t, { hasPowerShell: false });
      await ask('spawn', { ...direct, env: { DEAF: '1' } });
      assert.deepEqual(await ask('processes'), ['node.exe']);
      await ask('close');
      assert.deepEqual(await ask('processes'), []);
      assert.match(log(), /warn: p: no job object .*warn: p: taskkill failed/s);
    });

    test('a shimmed provider with a timer exits when its host is killed', { timeout }, async (t) => {
      const { ask, seen } = await windowsHost(t, { hasPowerShell: false });
      await ask('spawn', { ...shimmed, env: { TIMER: '1' } });
      const { gone } = await seen('provider');
      await ask('die');
      await gone;
    });
  });
});
