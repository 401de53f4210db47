import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { formatConformReport } from 'capbroker/testkit';
import { about, conformOverSocket, having, is, on, set, without } from './tampered.js';

const withLimits = (limits) => (frame) =>
  frame.limits ? { ...frame, limits: { ...frame.limits, ...limits } } : frame;

/**
 * Gives `hears` and `says` each frame with the `call` frame that it is about, if any. That is marked `isHeld` while the
 * provider holds it, and `isTakenUp` once it is reattached. These faults add or drop frames, so they leave out resume,
 * which counts them.
 */
function tracking({ hears = (frame) => frame, says = (frame) => frame }) {
  const calls = new Map();
  return {
    hears(frame) {
      if (is(frame, 'call')) calls.set(frame.invocationId, { ...frame });
      const call = calls.get(frame.invocationId) ?? {};
      if (is(frame, 'reattach')) Object.assign(call, { isHeld: false, isTakenUp: true });
      return hears(frame, call);
    },
    says(frame) {
      const call = calls.get(frame.invocationId) ?? {};
      if (is(frame, 'held')) call.isHeld = true;
      if (is(frame, 'result')) call.hasResult = true;
      return says(without('resume')(frame), call);
    },
  };
}

function lateAnnouncer() {
  const held = [];
  return (frame) => {
    if (is(frame, 'held')) held.push(frame);
    return is(frame, 'register') ? [frame, ...held.splice(0)] : is(frame, 'held') ? [] : frame;
  };
}

const faults = [
  ['HOLD-1', 'has no instance', { says: ({ instance, ...frame }) => frame }],
  [
    'HOLD-1',
    'changes its instance',
    { says: (frame) => (frame.instance ? { ...frame, instance: crypto.randomUUID() } : frame) },
  ],
  [
    'HOLD-2',
    'forgets a durable call once it has sent the result',
    { says: (frame, call) => (is(frame, 'held') && call.durable && call.hasResult ? [] : frame) },
  ],
  ['HOLD-3', 'holds only durable calls', { says: on('held', (frame) => (frame.durable ? frame : [])) }],
  ['HOLD-4', 'registers first', { says: lateAnnouncer() }],
  ['HOLD-4', 'does not say which calls are durable', { says: set('held', { durable: undefined }) }],
  [
    'HOLD-5',
    'reports on a held call',
    {
      says: (frame, call) =>
        is(frame, 'held') && call.tool === 'ask' ? [frame, about(frame, 'progress')] : frame,
    },
  ],
  [
    'HOLD-6',
    'waits for admitted after reattach',
    {
      hears: (frame, call) =>
        is(frame, 'reattach') && call.tool === 'count' && !call.hasResult ? [] : frame,
    },
  ],
  ['HOLD-7', 'asks a known form again', { hears: set('reattach', { interactionId: undefined }) }],
  [
    'HOLD-7',
    'does not withdraw a stale form',
    { says: (frame, call) => (is(frame, 'interaction_withdrawn') && call.isTakenUp ? [] : frame) },
  ],
  [
    'HOLD-8',
    'goes on with chunks where it left off',
    { says: (frame, call) => (is(frame, 'result_start') && call.isTakenUp ? [] : frame) },
  ],
  [
    'HOLD-9',
    'gives a cut stream as a result',
    {
      says: (frame, call) =>
        is(frame, 'failed') && call.tool === 'stream' && call.isTakenUp
          ? about(frame, 'result', { result: { content: [] } })
          : frame,
    },
  ],
  [
    'HOLD-10',
    'is sure of a call that it does not hold',
    { says: set('failed', { outcomeUnknown: undefined }) },
  ],
  ['HOLD-11', 'ignores park', { hears: on('park', () => []) }],
  [
    'HOLD-12',
    'ignores the release of a held result',
    {
      hears: (frame, call) =>
        is(frame, 'release') && call.isHeld && call.tool === 'echo' && call.durable ? [] : frame,
    },
  ],
  ['HOLD-13', 'holds a call for too long', { hears: withLimits({ reattachMs: 600_000 }) }],
  ['HOLD-14', 'holds results of any size', { hears: withLimits({ maxHeldBytes: 2 ** 30 }) }],
  [
    'HOLD-15',
    'tells any host what it holds',
    { hears: (frame) => (frame.features ? { ...frame, features: [...frame.features, 'reattach'] } : frame) },
  ],
];

// Most of each run is waiting, so they overlap.
describe('conform, on reattach', { concurrency: 6 }, () => {
  for (const [rule, what, fault] of faults) {
    test(`a provider that ${what} fails ${rule} alone`, async () => {
      const report = await conformOverSocket(tracking(fault));
      assert.deepEqual(having('fail', report), [rule], formatConformReport(report));
    });
  }

  for (const [lacked, skipped] of [
    [['resume'], 0],
    [['reattach'], 15],
    [['reattach', 'reconcile'], 21],
  ]) {
    test(`a provider without ${lacked.join(' or ')} passes`, async () => {
      const report = await conformOverSocket({ says: without(...lacked) });
      assert.deepEqual(having('fail', report), [], formatConformReport(report));
      assert.equal(having('skip', report).filter((id) => /^(REC|HOLD)/.test(id)).length, skipped);
    });
  }
});
