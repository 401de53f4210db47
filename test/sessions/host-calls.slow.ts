import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sessionRig } from './rig.js';

test('calls of no session are bounded in number and in bytes', async (t) => {
  const { host, overview } = await sessionRig(t);
  for (let n = 0; n < 1_005; n++) await host.call('echo', { n });
  const kept = await overview.calls({ limit: 1_000 });
  assert.equal(kept.length, 1_000);
  assert.deepEqual(await overview.calls({ before: kept.at(-1).position }), []);

  await host.call('echo', { text: 'x'.repeat(2_000_000) });
  const [huge] = await overview.calls();
  const { dropped, args, result } = await overview.session(huge.sessionId).getCall(huge.callId);
  assert.deepEqual([dropped, args, result], [true, null, undefined]);

  for (let n = 0; n < 30; n++) await host.call('echo', { text: 'x'.repeat(400_000) });
  assert.ok((await overview.calls()).length < 30);
});
