import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { formatConformReport } from 'capbroker/testkit';
import { fixtureTools } from '../../examples/fixture-provider/tools.js';
import { about, conformOverSocket, conformTampered, having, is, on, set, without } from './tampered.js';

const dropping = (code) =>
  on('rejected', (frame) => (frame.code === code ? { ...frame, code: 'other' } : frame));

/** Applies `change` to the provider's frames about calls of one tool. */
function inTool(tool, change) {
  const calls = new Set();
  return {
    hears(frame) {
      if (frame.tool === tool) calls.add(frame.invocationId);
      return frame;
    },
    says: (frame) => (calls.has(frame.invocationId) ? change(frame) : frame),
  };
}

const saysInstead = (truth, ran) =>
  on('reconciled', (frame) => (frame.ran === truth ? { ...frame, ran } : frame));

/** Skips an inquiry about a call that it has and that was not cancelled. */
function onlyAfterCancel() {
  const live = new Set();
  return (frame) => {
    if (is(frame, 'call')) live.add(frame.invocationId);
    if (is(frame, 'cancel')) live.delete(frame.invocationId);
    return is(frame, 'inquire') && live.has(frame.invocationId) ? [] : frame;
  };
}

const faults = [
  ['HS-1', 'speaks another version', { says: (frame) => ({ ...frame, version: 2 }) }],
  ['HS-3', 'ignores pings', { hears: (frame) => (frame.kind === 'link.ping' ? [] : frame) }],
  ['REG-1', 'lacks the fixture tools', { tools: fixtureTools().slice(1) }],
  [
    'REG-2',
    'offers a nameless tool',
    {
      says: on('register', (frame) => ({
        ...frame,
        offers: [...frame.offers, { offerId: 'x', tools: [{}] }],
      })),
    },
  ],
  ['REG-3', 'registers twice under one id', { says: on('register', (frame) => [frame, frame]) }],
  [
    'VER-3',
    'acknowledges without resume',
    { says: on('failed', (frame) => [frame, { kind: 'link.ack', received: 0 }]) },
  ],
  ['MSG-1', 'reads only the first frame of a list', { reads: (frames) => frames.slice(0, 1) }],
  ['MSG-4', 'sends chunks as text', { says: set('result_chunk', { data: 'AAEC' }) }],
  ['CALL-1', 'accepts twice', { says: on('accepted', (frame) => [frame, frame]) }],
  ['CALL-2', 'miscodes unfit arguments', { says: dropping('invalid_arguments') }],
  ['CALL-3', 'miscodes an unknown tool', { says: dropping('unknown_tool') }],
  ['CALL-4', 'admits itself', { hears: on('call', (frame) => [frame, about(frame, 'admitted')]) }],
  ['CALL-5', 'accepts what came admitted', { hears: on('call', ({ admitted, ...frame }) => frame) }],
  ['CALL-6', 'sends its result twice', { says: on('result', (frame) => [frame, frame]) }],
  ['CALL-7', 'rejects when a tool breaks', { says: set('failed', { kind: 'client.capability.rejected' }) }],
  [
    'END-1',
    'takes a release for admission',
    { hears: on('release', (frame) => [about(frame, 'admitted'), frame]) },
  ],
  ['END-2', 'ignores cancel', { hears: on('cancel', () => []) }],
  ['FORM-1', 'never withdraws a form', { says: on('interaction_withdrawn', () => []) }],
  ['FORM-2', 'reuses the id of a form', inTool('ask', set('interaction_request', { interactionId: '1' }))],
  [
    'FORM-3',
    'returns with a form open',
    inTool(
      'ask',
      on('interaction_request', (frame) => [frame, about(frame, 'result', { result: { content: [] } })]),
    ),
  ],
  [
    'FORM-4',
    'takes a cancel for a decline',
    {
      hears: (frame) =>
        frame.result?.action === 'cancel' ? { ...frame, result: { action: 'decline' } } : frame,
    },
  ],
  [
    'FORM-5',
    'takes any answer for the open form',
    { hears: (frame) => (frame.result?.values?.word === 'stale' ? { ...frame, interactionId: '2' } : frame) },
  ],
  [
    'CHUNK-1',
    'garbles its chunks',
    { says: on('result_chunk', (frame) => ({ ...frame, data: frame.data.toReversed() })) },
  ],
  [
    'CHUNK-2',
    'numbers chunks from 1',
    { says: on('result_chunk', (frame) => ({ ...frame, index: frame.index + 1 })) },
  ],
  ['CHUNK-3', 'miscounts its chunks', { says: set('result_end', { chunkCount: 999 }) }],
  ['STREAM-1', 'overspends its credit', { hears: set('credit', { chunks: 1_000 }) }],
  [
    'LIM-1',
    'assumes the default limits',
    { hears: (frame) => (frame.limits ? { ...frame, limits: {} } : frame) },
  ],
  ['REC-1', 'lets a tool run on after inquire', { hears: onlyAfterCancel() }],
  ['REC-2', 'answers an inquiry twice', { says: on('reconciled', (frame) => [frame, frame]) }],
  ['REC-2', 'ignores an inquiry', { hears: on('inquire', () => []) }],
  ['REC-3', 'is never sure that a call did not begin', { says: saysInstead('no', 'maybe') }],
  ['REC-4', 'keeps no result', { says: set('reconciled', { result: undefined }) }],
  ['REC-5', 'says no of a call that it does not have', { says: saysInstead('maybe', 'no') }],
  ['REC-6', 'is unsure of a result that fits no message', inTool('bytes', saysInstead('yes', 'maybe'))],
  ['VER-1', 'chokes on an unknown field', { hears: (frame) => (frame.novelty ? [] : frame) }],
  [
    'VER-2',
    'takes an unknown kind for a cancel',
    { hears: on('novelty', (frame) => (frame.invocationId ? about(frame, 'cancel') : frame)) },
  ],
];

function forgetful() {
  const sent = new Set();
  const says = on('result', (frame) => (sent.size === sent.add(frame.invocationId).size ? [] : frame));
  return (frame) => says(without('reattach')(frame));
}

/** Registers only on its first link. */
function once() {
  let registrations = 0;
  return on('register', (frame) => (registrations++ === 0 ? frame : []));
}

const socketFaults = [
  ['RES-4', 'does not register on a new link', { says: once() }],
  ['HS-2', 'has the wrong token', { token: 'wrong' }],
  ['RES-1', 'never acknowledges', { says: (frame) => (frame.kind === 'link.ack' ? [] : frame) }],
  ['RES-2', 'comes back as a stranger', { says: (frame) => ({ ...frame, resume: undefined }) }],
  ['RES-3', 'replays no result', { says: forgetful() }],
];

/** These show without forms, chunks or streams, whose checks take most of a run. */
const NEED_NO_MORE = /^(HS|REG|CALL|END|REC-[1-5]|RES-[124]|VER)/;

// Most of each run is waiting, so they overlap.
describe('conform', { concurrency: 18 }, () => {
  for (const [run, list] of [
    [conformOverSocket, socketFaults],
    [conformTampered, faults],
  ]) {
    for (const [rule, what, fault] of list) {
      test(`a provider that ${what} fails ${rule} alone`, async () => {
        const report = await run(
          NEED_NO_MORE.test(rule) ? { tools: fixtureTools().slice(0, 4), ...fault } : fault,
        );
        assert.deepEqual(having('fail', report), [rule], formatConformReport(report));
        assert.equal(report.ok, false);
      });
    }
  }

  test('a provider with only the required tools passes, and what needs the others is skipped', async () => {
    const report = await conformTampered({ tools: fixtureTools().slice(0, 3) });
    assert.equal(report.ok, true);
    for (const rule of ['END-2', 'FORM-1', 'CHUNK-1', 'STREAM-1'])
      assert.ok(having('skip', report).includes(rule), rule);
  });

  test("a provider's control characters reach neither the report nor the trace", async () => {
    const trace = [];
    const says = set('failed', { message: '\u001b[2J\u202e' });
    const report = await conformTampered({ says }, { onTrace: (line) => trace.push(line) });
    const printed = formatConformReport(report) + trace.join('');
    assert.ok(trace.some((line) => line.includes('\\u001b[2J\\u202e')));
    assert.ok(report.rules.some(({ detail }) => detail?.includes('\\u001b[2J\\u202e')));
    assert.ok(!printed.includes('\u001b') && !printed.includes('\u202e'));
  });
});
