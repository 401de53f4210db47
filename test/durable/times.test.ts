import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventOf, outcomeOf, raise } from '../sessions/rig.js';
import { durableRig, until } from './rig.js';

const timesOf = ({ phases, startedAt }) => phases.map(({ phase, at }) => `${phase} ${at - startedAt}`);
const phaseOf = async ({ client }, { callId }) => (await client.getCall(callId)).phases.at(-1)?.phase;

test("a killed host's downtime is in no phase of the call, and its last progress is kept", async (t) => {
  const rig = await durableRig(t);
  const call = await rig.client.call('work');
  (await rig.began).progress({ message: 'half' });
  await eventOf(rig.client, 'call_progress');
  await rig.crash();
  await rig.clock.advance(60_000);
  await rig.start({ sessions: { durable: false } });
  const ended = await outcomeOf(rig.client, call);
  assert.deepEqual(timesOf(ended), ['dispatched 0', 'admitting 0', 'interrupted 0']);
  assert.equal(ended.progress.message, 'half');
});

test('the wait for a person is on record before a kill, and each later kill is set apart too', async (t) => {
  const rig = await durableRig(t);
  const form = await raise(rig.client);
  for (let kills = 0; kills < 2; kills++) {
    // Writes keep their order, so all before this one are on disk.
    await rig.client.setPermissionMode('default');
    await rig.crash();
    await rig.clock.advance(1_000);
    await rig.start({ away: true });
  }
  assert.deepEqual(timesOf(await rig.client.getCall(form.callId)).slice(-5), [
    'awaiting_interaction 0',
    'interrupted 0',
    'restored 1000',
    'interrupted 1000',
    'restored 2000',
  ]);
});

test("the time that a provider's link is down is not the provider's", async (t) => {
  const rig = await durableRig(t);
  const call = await rig.client.call('work');
  await rig.began;
  await rig.clock.advance(10);
  rig.relay.port = undefined;
  rig.relay.cut();
  await until(() => rig.host.providers()[0].link === 'down');
  assert.equal(await phaseOf(rig, call), 'disconnected');
  await rig.clock.advance(500);
  rig.letIn();
  await until(() => rig.host.providers()[0].link === 'up');
  rig.finish.resolve('done');
  const times = timesOf(await outcomeOf(rig.client, call));
  assert.deepEqual(times.slice(-3), ['accepted 0', 'disconnected 10', 'accepted 510']);
});
