// The whole of it, through the command and the real server-filesystem.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { test } from 'node:test';
import { ServerClient } from 'capbroker/client';
import { capbroker, scratchFile, serving } from '../command.js';

test("one user's write outside the folder waits for another, runs once, and stands whole in the export", async (t) => {
  const root = dirname(scratchFile());
  const [inside, outside] = [join(root, 'scratch', 'note.txt'), join(root, 'scratch-2', 'note.txt')];
  for (const path of [inside, outside]) mkdirSync(dirname(path));
  const server = resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
  const config = scratchFile({
    mcpServers: { files: { command: process.execPath, args: [server, root] } },
    users: {
      requester: { token: 'requester-token', roles: ['call', 'approve', 'ops'] },
      operator: { token: 'operator-token', roles: ['approve', 'ops'] },
    },
    rules: [
      { tool: 'files/read_*', decision: 'allow' },
      {
        tool: 'files__write_file',
        when: `!within(args.path, '${dirname(inside)}')`,
        decision: 'ask',
        approvers: ['ops'],
      },
    ],
  });
  const store = scratchFile(undefined, 'sessions.db');
  const { url, token, stop } = await serving(t, ['serve', '--config', config, '--store', store]);
  const [requester, operator] = ['requester-token', 'operator-token'].map(
    (token) => new ServerClient({ url, token }),
  );
  const write = (args, ...flags) =>
    capbroker([
      'call',
      'files/write_file',
      JSON.stringify(args),
      '--url',
      url,
      '--token',
      'requester-token',
      ...flags,
    ]);

  assert.equal((await write({ path: inside, content: 'free' })).code, 0);
  assert.equal(readFileSync(inside, 'utf8'), 'free');

  const args = { path: `${dirname(inside)}/../scratch-2/note.txt`, content: 'é\n'.repeat(5_000) };
  const writing = write(args, '--yes');
  let request;
  for await (const _ of operator.changes()) {
    [request] = (await operator.inbox()).permissions;
    if (request) break;
  }
  assert.deepEqual([request.caller, request.approvers, request.args], ['requester', ['ops'], args]);
  await assert.rejects(requester.respondToPermission(request.requestId, 'allow', { approver: 'operator' }), {
    status: 403,
    message: /their own call/,
  });
  assert.equal(existsSync(outside), false);

  assert.equal(await operator.respondToPermission(request.requestId, 'allow'), true);
  assert.equal(await operator.respondToPermission(request.requestId, 'allow'), false);
  assert.equal((await writing).code, 0);
  assert.equal(readFileSync(outside, 'utf8'), args.content);

  const live = await capbroker(['audit', '--url', url, '--token', token]);
  await stop();
  assert.equal((await capbroker(['audit', '--store', store])).stdout, live.stdout);
  const [free, approved, ...more] = live.stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  assert.deepEqual([free.by, free.caller, more], ['default', 'requester', []]);
  const { caller, approver, decision, provider, tool, callId, outcome } = approved;
  assert.deepEqual(
    [caller, approver, decision, provider, tool, callId, approved.args, outcome.state, outcome.ran],
    ['requester', 'operator', 'allow', 'files', 'write_file', request.callId, args, 'completed', 'yes'],
  );
});
