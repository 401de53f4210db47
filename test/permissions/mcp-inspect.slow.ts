import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { ServerClient } from 'capbroker/client';
import { CLI, NATIVE, scratchFile } from '../command.js';
import { memoChild } from '../mcp/memo-rig.js';
import { allText, clientOver, overHttp } from '../mcp/rig.js';
import { USERS } from './fronts-rig.js';

const call = async (client, name, args = {}) => allText(await client.callTool({ name, arguments: args }));

async function firstMatch(stream, pattern) {
  for await (const line of createInterface(stream)) if (pattern.test(line)) return pattern.exec(line);
  return assert.fail(`capbroker mcp never printed ${pattern}`);
}

async function until(find) {
  for (;;) {
    const found = await find();
    if (found) return found;
  }
}
const waiting = (server) => until(async () => (await server.inbox()).permissions[0]);

test('capbroker mcp --http --inspect', { timeout: 60_000 }, async (t) => {
  const config = scratchFile({
    providers: { native: NATIVE },
    mcpServers: { m: memoChild() },
    users: USERS,
    rules: [
      { tool: 'echo', decision: 'ask' },
      { tool: 'guarded', decision: 'ask', approvers: ['ops'] },
    ],
  });
  const child = spawn(process.execPath, [CLI, 'mcp', '--config', config, '--http', '0', '--inspect', '0']);
  t.after(() => child.kill());
  const [[, url, token], [, inspector, adminToken]] = await Promise.all([
    firstMatch(child.stdout, /MCP +(\S+) +token (\S+)/),
    firstMatch(child.stderr, /at (\S+)\/#token=(\S+)/),
  ]);
  const as = (token) => new ServerClient({ url: inspector, token });
  const admin = as(decodeURIComponent(adminToken));
  const join = (token, options) => clientOver(t, overHttp({ url, token }), options);
  const decide = async (person, response) => {
    const { sessionId, requestId } = await waiting(person);
    await person.session(sessionId).respondToPermission(requestId, response);
    return sessionId;
  };

  await t.test('each client has its own session, grants and state, which go when it does', async () => {
    const [one, two] = [await join(token), await join(token)];
    const [, first] = await Promise.all([
      call(one, 'echo'),
      decide(admin, { decision: 'allow', scope: 'session' }),
    ]);
    assert.equal(await call(one, 'echo'), '{}');
    const [refused, second] = await Promise.all([call(two, 'echo'), decide(admin, 'deny')]);
    assert.match(refused, /did not run/);
    await call(one, 'memo', { set: 'mine' });
    assert.equal(JSON.parse(await call(two, 'memo')).value, null);
    const ids = async () => (await admin.sessions()).map(({ id }) => id).sort();
    assert.deepEqual(await ids(), [first, second].sort());
    await one.transport.terminateSession();
    await until(async () => !(await ids()).includes(first));
    assert.deepEqual(await admin.grants(), []);
  });

  await t.test("the inspector's token approves for the MCP token, which is nobody there", async () => {
    await assert.rejects(as(token).inbox(), { code: 'unauthorized' });
    const client = await join(token, { onElicit: assert.fail });
    assert.equal((await Promise.all([call(client, 'guarded'), decide(admin, 'allow')]))[0], 'done');
  });

  await t.test("a user's client has a session of theirs, where another user approves", async () => {
    const result = call(await join('requester', { era: '2026', onElicit: assert.fail }), 'guarded');
    const { sessionId, caller } = await waiting(admin);
    const seenBy = async (token) => (await as(token).sessions()).map(({ id }) => id);
    assert.deepEqual(
      [caller, await seenBy('requester'), await seenBy('developer')],
      ['requester', [sessionId], []],
    );
    await decide(as('operator'), 'allow');
    assert.equal(await result, 'done');
    assert.equal((await admin.audit({ sessionId }))[0].approver, 'operator');
  });

  child.kill();
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});
