import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { connectMcp } from 'capbroker/mcp';
import { deferred, failureOf } from '../rig.js';
import { eventOf, flood, habitsChild, habitsRemote, openEvents, resultOf } from './habits.mjs';
import { allText, hostFor } from './rig.js';

const MiB = 1024 * 1024;
const texts = [resultOf({ content: 'hi' })];
const PING = '{"jsonrpc":"2.0","id":"p","method":"ping"}';
const PROGRESS =
  '{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":2,"progress":1}}';

async function turns(count) {
  for (let turn = 0; turn < count; turn++) await setImmediate();
}

for (const [what, args] of Object.entries({
  noise: { stdout: 'noise\n' },
  'blank lines': { stdout: '\n' },
  'short JSON': { stdout: '{"id":1}\n' },
  'a progress bar': { stdout: '50%\r' },
  stderr: { stderr: 'noise\n' },
  progress: { stdout: `${PROGRESS}\n` },
  'pings, and reads no answer': { stdout: `${PING}\n`, deaf: true },
})) {
  test(`a child that floods us with ${what} fills neither the log nor the buffer`, async (t) => {
    const { host, lines } = hostFor(t, { now: () => 0, limits: { maxBufferedBytes: 16 * MiB } });
    await connectMcp(host, { name: 'loud', ...habitsChild(), stopMs: 50 });
    await connectMcp(host, { name: 'calm', ...habitsChild() });
    await host.call('loud/say', { texts, ...args });
    for (let call = 0; call < 20; call++) {
      assert.equal(allText(await host.call('calm/say', { texts })), 'hi');
      await turns(args.stderr ? 5 : 50);
    }
    assert.ok(lines.length <= 510, `${lines.length} lines`);
    assert.ok(host.stats().bufferedBytes < 2 * MiB);
  });
}

test('noise is read a little at a time', async (t) => {
  let [inTurn, most, now] = [0, 0, 0];
  const logger = { info: () => inTurn++ };
  // Time races, so that every line is logged.
  const { host } = hostFor(t, { logger, now: () => (now += 50) });
  await connectMcp(host, { name: 'loud', ...habitsChild(), stopMs: 50 });
  await host.call('say', { texts, stdout: 'noise\n' });
  for (let busy = 0; busy < 100; busy += Math.sign(inTurn)) {
    inTurn = 0;
    await setImmediate();
    most = Math.max(most, inTurn);
  }
  assert.ok(most <= 128, `${most} lines in one turn`);
});

test('an HTTP server that floods us with pings, and takes no answer, holds few sockets and still serves', async (t) => {
  const [crowded, held] = [deferred(), []];
  const intercept = ({ method }, response) => {
    if (method === 'GET') flood(openEvents(response), `: hello\n${eventOf(PING)}`);
    else if (method) return false;
    else if (held.push(response) === 16) crowded.resolve();
    return true;
  };
  const { host } = hostFor(t, { limits: { maxBufferedBytes: 16 * MiB } });
  await connectMcp(host, { name: 'loud', ...(await habitsRemote(t, 'json', { intercept })) });
  await crowded.promise;
  await turns(500);
  assert.equal(allText(await host.call('say', { texts })), 'hi');
  assert.equal(held.length, 16);
  assert.ok(host.stats().bufferedBytes < 2 * MiB);
});

test('children that have stopped reading hold a share of the buffer, and leave room for others', async (t) => {
  const { host } = hostFor(t, { limits: { maxBufferedBytes: 16 * MiB } });
  const padding = 'x'.repeat(MiB);
  for (const name of ['a', 'b', 'c', 'd']) {
    await connectMcp(host, { name, ...habitsChild(), stopMs: 50 });
    await host.call(`${name}/say`, { texts, deaf: true });
    let last;
    for (let call = 0; call < 6; call++)
      last = await failureOf(host.call(`${name}/say`, { padding }, { timeoutMs: 200 }));
    assert.deepEqual([last.code, last.ran], ['provider_overloaded', 'no']);
    assert.match(last.message, /yet to read its share of limits\.maxBufferedBytes/);
  }
  assert.ok(host.stats().bufferedBytes > 8 * MiB);
  await connectMcp(host, { name: 'well', ...habitsChild() });
  assert.equal(allText(await host.call('well/say', { texts, padding })), 'hi');
});

test('the POST of a cancelled call does not outlive it', async (t) => {
  const posted = deferred();
  const intercept = ({ method }, response) => method === 'tools/call' && (posted.resolve(response) ?? true);
  const { host } = hostFor(t);
  await connectMcp(host, { name: 'h', ...(await habitsRemote(t, 'json', { intercept })) });
  const stop = new AbortController();
  const call = failureOf(host.call('say', {}, { signal: stop.signal }));
  const response = await posted.promise;
  stop.abort();
  await Promise.all([call, once(response, 'close')]);
  assert.equal(response.writableEnded, false);
});
