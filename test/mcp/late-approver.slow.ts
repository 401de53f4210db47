import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { ManualClock } from 'capbroker/testkit';
import { scratchFolder } from '../sessions/rig.js';
import { daemonFor, eventually, requestIn } from './daemon-rig.js';

const scratch = scratchFolder();
const isEmpty = (api) => eventually(async () => Object.values(await api.inbox()).flat().length === 0);

async function toldTo(api, { requestId }) {
  let told;
  assert.equal(
    await api.respondToPermission(requestId, 'allow', { onLate: (message) => (told = message) }),
    false,
  );
  return told;
}

test('a late approver is told what became of the request', async (t) => {
  const clock = new ManualClock();
  const host = { scheduleTimeout: clock.scheduleTimeout, now: clock.now, permissionTimeoutMs: 1_000 };
  const { connect, api, runs } = await daemonFor(t, { host });
  const client = await connect('ann');
  const endings = [
    [/withdrawn: the caller gave up/, (_request, stop) => stop.abort()],
    [/withdrawn: nobody answered in time/, () => clock.advance(1_000)],
    [
      /withdrawn: server-token cancelled/,
      ({ sessionId, callId }) => api().session(sessionId).cancelCall(callId),
    ],
    [/already been handled/, ({ requestId }) => api().respondToPermission(requestId, 'deny')],
    [/withdrawn: the caller gave up/, () => client.transport.terminateSession()],
  ];
  for (const [words, end] of endings) {
    const stop = new AbortController();
    client.callTool({ name: 'p__pay' }, { signal: stop.signal }).catch(() => {});
    const request = await requestIn(api());
    await end(request, stop);
    await isEmpty(api());
    assert.match(await toldTo(api('cy'), request), words);
  }
  assert.deepEqual(runs, []);
});

test('a late answer to a form is refused with the cause, even once its client has left', async (t) => {
  const { connect, api } = await daemonFor(t);
  const client = await connect('ann');
  client.callTool({ name: 'p__greet' }).catch(() => {});
  const { sessionId, interactionId } = await eventually(async () => (await api().inbox()).interactions[0]);
  await client.transport.terminateSession();
  await eventually(async () => (await api().sessions()).length === 0);
  await assert.rejects(api('ann').session(sessionId).answer(interactionId, { action: 'decline' }), {
    code: 'already_resolved',
    message: /the caller gave up/,
  });
});

test('an approver who comes after a restart is told that the host stopped', async (t) => {
  const store = join(scratch, 'late.db');
  const first = await daemonFor(t, { store });
  (await first.connect('ann')).callTool({ name: 'p__pay' }).catch(() => {});
  const request = await requestIn(first.api());
  await first.stop();
  assert.match(await toldTo((await daemonFor(t, { store })).api('cy'), request), /the host stopped/);
});
