// Sign-in as a person meets it: in a call, and at a terminal.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { connectMcp } from 'capbroker/mcp';
import { CLI, capbroker, scratchFile } from '../command.js';
import { failureOf, textOf } from '../rig.js';
import {
  authorizationServer,
  browse,
  callbackOf,
  isListening,
  protectedServer,
  sendJson,
} from './oauth-rig.js';
import { hostFor } from './rig.js';

const EVENTS = [
  'health_changed',
  'call_started',
  'call_ended',
  'interaction_request',
  'interaction_resolved',
];

/** Opens the page, accepts at once, and leaves any later form open. */
const person = (form, { signal }) =>
  form.url
    ? browse(form.url) && { action: 'accept' }
    : once(signal, 'abort').then(() => ({ action: 'cancel' }));

for (const overSse of [false, true]) {
  test(`from the sign_in tool to a restart, over ${overSse ? 'old SSE' : 'Streamable HTTP'}`, async (t) => {
    const issuer = await authorizationServer(t);
    const server = await protectedServer(t, issuer, { overSse });
    const options = { name: 'notes', url: server.url, oauth: { tokenFile: scratchFile() } };
    const { host, lines } = hostFor(t);
    const seen = [];
    for (const name of EVENTS) host.on(name, (event) => seen.push(event));
    const names = () => host.tools().map(({ name }) => name);
    const call = (tool, sessionId) => host.call(tool, {}, { onInteraction: person, sessionId }).then(textOf);
    await connectMcp(host, options);
    assert.deepEqual(names(), ['sign_in']);
    assert.match(await call('sign_in', 'a'), /Signed in/);
    assert.deepEqual(names(), ['read', 'write']);
    assert.equal(await call('write', 'a'), 'write 1');

    await issuer.revoke();
    const unattended = await failureOf(host.call('read', {}, { sessionId: 'a' }));
    assert.deepEqual([unattended.ran, server.runs], ['no', 1]);
    assert.match(unattended.message, /nobody to ask.*capbroker login notes/);
    const results = await Promise.all(['a', 'b', 'c'].map((sessionId) => call('read', sessionId)));
    assert.deepEqual([results.sort(), issuer.grants.length], [['read 2', 'read 3', 'read 4'], 3]);

    await issuer.expire();
    const later = hostFor(t).host;
    await connectMcp(later, options);
    assert.equal(textOf(await later.call('read')), 'read 5');

    server.fault = (body, response, token) =>
      body?.method === 'tools/call' ? sendJson(response, { token }, 500) : undefined;
    const echoed = await failureOf(call('read', 'a'));
    const told = inspect([seen, lines, echoed], { depth: 20, maxArrayLength: null, maxStringLength: null });
    assert.match(told, /"token":"\*+"/);
    assert.deepEqual(
      issuer.secrets.filter((secret) => told.includes(secret)),
      [],
    );
  });
}

async function terminal(t) {
  const issuer = await authorizationServer(t);
  const { url } = await protectedServer(t, issuer);
  const config = scratchFile({ mcpServers: { notes: { url } } }, 'capbroker.json');
  const cwd = dirname(config);
  const env = { XDG_STATE_HOME: join(cwd, 'state') };
  const login = async (...flags) => {
    const child = spawn(process.execPath, [CLI, 'login', 'notes', ...flags], {
      cwd,
      env: { ...process.env, ...env },
    });
    t.after(() => child.kill());
    const exited = once(child, 'exit').then(([code]) => code);
    const [page] = await once(createInterface(child.stdout), 'line');
    return { child, page, exited };
  };
  return { issuer, url, env, login, run: (...args) => capbroker([...args, '--config', config], { env }) };
}

test('capbroker login signs in for later commands, which share one refresh, and --logout undoes it', async (t) => {
  const { issuer, env, login, run } = await terminal(t);
  const { page, exited } = await login('--scope', 'write');
  await browse(page);
  assert.equal(await exited, 0);
  assert.equal(statSync(join(env.XDG_STATE_HOME, 'capbroker/tokens.json')).mode & 0o777, 0o600);
  await issuer.expire();
  const calls = await Promise.all(['read', 'write', 'read'].map((tool) => run('call', tool)));
  assert.deepEqual(
    calls.map(({ code }) => code),
    [0, 0, 0],
    inspect(calls),
  );
  assert.deepEqual(issuer.grants, ['authorization_code', 'refresh_token']);
  assert.match((await run('login', 'notes', '--logout')).stderr, /Signed out of notes/);
  assert.match((await run('tools')).stderr, /capbroker login notes/);
});

test('capbroker login ends at Ctrl-C, and names what is wrong with its use', async (t) => {
  const { url, env, login, run } = await terminal(t);
  const { child, page, exited } = await login('--server-url', url);
  child.kill('SIGINT');
  assert.deepEqual([await exited, await isListening(callbackOf(page))], [1, false]);
  const unknown = await run('login', 'other');
  assert.equal(unknown.code, 2);
  assert.match(unknown.stderr, /named "other". It has: notes/);
  assert.match((await capbroker(['login', 'notes'], { env })).stderr, /Give --config FILE/);
});
