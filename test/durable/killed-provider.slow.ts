import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ManualClock } from 'capbroker/testkit';
import { eventOf, outcomeOf, sessionRig } from '../sessions/rig.js';

const SLEEPER = `const run = (_args, ctx) => new Promise(() => ctx.progress({ current: process.pid }));
  require('capbroker').connectProvider({ name: 'sleeper', tools: [{ name: 'sleep', run }] });`;

test('a call whose provider is killed has the time for which it really ran', async (t) => {
  const clock = new ManualClock();
  const { host, client } = await sessionRig(t, { now: clock.now });
  await host.spawn({ name: 'sleeper', command: process.execPath, args: ['-e', SLEEPER] });
  const call = await client.call('sleep');
  const { progress } = await eventOf(client, 'call_progress');
  await clock.advance(5_000);
  process.kill(progress.current, 'SIGKILL');
  const { phases, endedAt, error } = await outcomeOf(client, call);
  assert.equal(error.reason, 'connection_lost');
  assert.equal(endedAt - phases.find(({ phase }) => phase === 'accepted').at, 5_000);
});
