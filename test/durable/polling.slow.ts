import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { deferred } from '../rig.js';
import { raise, scratchFolder, sessionRig } from '../sessions/rig.js';
import { durableRig } from './rig.js';

test('a long poll on a parked call is held, though the server has outlived its host', async (t) => {
  const store = join(scratchFolder(), 'sessions.db');
  const { host, client, attach } = await sessionRig(t, {
    store,
    durable: true,
    host: { rules: [{ decision: 'ask' }] },
  });
  const { callId } = await raise(client, 'echo');
  await host.close();
  const fetched = t.mock.fn(fetch);
  const [poller, stop] = [await attach({ fetch: fetched }), new AbortController()];
  const polling = poller.getCall(callId, { wait: true, signal: stop.signal });
  for (let trips = 0; trips < 5; trips++) assert.equal((await client.getCall(callId)).state, 'running');
  stop.abort();
  await assert.rejects(polling, { name: 'AbortError' });
  assert.equal(fetched.mock.callCount(), 2);
});

test('a run in this process ends when its sessions close, since it can never reach the next', async (t) => {
  const rig = await durableRig(t);
  const shown = deferred();
  const run = assert.rejects(rig.client.run('ask', {}, { onRequest: shown.resolve }), {
    code: 'outcome_unknown',
  });
  await shown.promise;
  await rig.stop();
  await run;
});
