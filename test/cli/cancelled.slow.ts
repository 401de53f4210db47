import assert from 'node:assert/strict';
import { test } from 'node:test';
import { capbroker } from '../command.js';
import { eventOf, sessionRig } from '../sessions/rig.js';

test('the command says once that a call was cancelled, and once that it may have run', async (t) => {
  const { url, token, client } = await sessionRig(t);
  const running = capbroker(['call', 'hang', '--session', 's', '--url', url, `--token=${token}`]);
  await client.cancelCall((await eventOf(client, 'call_progress')).callId);
  const { code, stderr } = await running;
  assert.equal(code, 1);
  assert.deepEqual(stderr.match(/cancelled|may have run|outcome_unknown/g), [
    'cancelled',
    'may have run',
    'outcome_unknown',
  ]);
});
