import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createHost } from 'capbroker';
import { openSessions } from 'capbroker/session';
import * as z from 'zod';
import { failureOf, rig, textOf } from './rig.js';

async function admissionRig(t, options) {
  const runs = [];
  const input = z.object({ n: z.number().optional() });
  const tools = [{ name: 'act', input, run: () => String(runs.push('act')) }];
  const { host } = await rig(t, { tools, ...options });
  /** Cancels the call once it is sent, and gives what the host then says of it. */
  const ranIfCut = async (callOptions) => {
    const stop = new AbortController();
    const unwatch = host.on('call_phase', () => stop.abort());
    const { ran } = await failureOf(host.call('act', {}, { ...callOptions, signal: stop.signal }));
    unwatch();
    return ran;
  };
  return { host, runs, ranIfCut };
}

test('an immediate call is admitted as it is sent, so one cut on its way may have run', async (t) => {
  const { host, ranIfCut } = await admissionRig(t);
  assert.equal(textOf(await host.call('act', {}, { admission: 'immediate' })), '1');
  assert.equal(await ranIfCut({}), 'no');
  assert.equal(await ranIfCut({ admission: 'immediate' }), 'maybe');
});

test("a host's admission is the default of its calls, which may say otherwise", async (t) => {
  const { ranIfCut } = await admissionRig(t, { admission: 'immediate' });
  assert.equal(await ranIfCut({}), 'maybe');
  assert.equal(await ranIfCut({ admission: 'two-step' }), 'no');
});

test('an immediate call with unfit arguments has not run', async (t) => {
  const { host, runs } = await admissionRig(t, { admission: 'immediate' });
  const { code, ran } = await failureOf(host.call('act', { n: 'one' }));
  assert.deepEqual([code, ran, runs], ['invalid_arguments', 'no', []]);
});

test('immediate admission never passes a permission prompt', async (t) => {
  const asking = { rules: [{ decision: 'ask' }], onPermission: () => ({ decision: 'deny' }) };
  const { host, runs, ranIfCut } = await admissionRig(t, { admission: 'immediate', ...asking });
  assert.equal((await failureOf(host.call('act'))).code, 'denied');
  assert.deepEqual([await ranIfCut({}), runs], ['no', []]);
});

test("immediate admission never passes a session's journal", async (t) => {
  const { host, runs, ranIfCut } = await admissionRig(t, { admission: 'immediate' });
  await (await openSessions({ host })).session('kept');
  assert.deepEqual([await ranIfCut({ sessionId: 'kept' }), runs], ['no', []]);
});

test('a misspelt admission is refused, with the choices', async (t) => {
  assert.throws(() => createHost({ admission: 'instant' }), /'two-step' or 'immediate'/);
  const { host } = await admissionRig(t);
  await assert.rejects(host.call('act', {}, { admission: true }), { code: 'invalid_arguments', ran: 'no' });
});
