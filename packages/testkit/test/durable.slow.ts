import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatTrace, replay } from 'capbroker/testkit';
import { InvocationBroker } from '../../broker/src/broker.js';
import { Connection } from '../../host/src/connection.js';
import { Execution } from '../../provider/src/execution.js';
import { CallJournal } from '../../session/src/call-journal.js';
import { Prompts } from '../../session/src/prompts.js';
import { CallTable } from '../../session/src/store/call-table.js';
import { DurableTable } from '../../session/src/store/durable-table.js';
import { durableSessions } from '../src/sessions/subject.js';
import { call as numberedCall, session, size } from './session-steps.js';

test('runs of durable sessions break nothing, and play again exactly', async () => {
  const { subject, schema } = durableSessions;
  const reached = new Set();
  for (let seed = 1; seed <= 20; seed++) {
    const { transcript, trace, violation } = await subject.improvise(seed, reached);
    assert.equal(violation, undefined, formatTrace(trace));
    if (seed > 5) continue;
    const again = [];
    await subject.play(schema.parse(transcript), again);
    assert.deepEqual(again, trace);
  }
  for (const what of ['reconciled:yes', 'answer:done', 'decide:done'])
    assert.ok(reached.has(`sessions ${what}`), what);
});

const run = (...steps) => ({
  setup: { layer: 'sessions', store: 'file', handlers: false, log: 'whole', retain: 'all', durable: true },
  steps: [{ do: 'open', session }, ...steps],
});
const call = (tool, script, stubborn) => ({ ...numberedCall(1, tool, script), stubborn });
const crash = { do: 'restart', crash: true };
const finish = { do: 'tool', call: 1, act: 'return', size };
const running = run(call('look', 'waits'), crash, finish);
const asking = run(call('edit', 'returns'), crash, { do: 'decide', call: 1, by: 'bob', with: 'once' });
const answeredApart = run(
  call('look', 'asks'),
  { do: 'link', act: 'deafen', ticks: 0 },
  { do: 'answer', call: 1, form: 0, by: 'bob', with: 'one', ticks: 12 },
  crash,
);
const doubted = run(call('look', 'waits', true), { do: 'cancel', call: 1, by: 'bob' }, finish);

const nothing = () => () => {};
/** Calls the real method with other arguments. */
const given = (change) => (real) =>
  function (...args) {
    return real.apply(this, change(...args));
  };

const faults = [
  ['a running call that is not restored', 'survives', DurableTable, 'parked', () => () => [], running],
  ['a waiting call that is not restored', 'survives', DurableTable, 'parked', () => () => [], asking],
  ['an admission that is not stored', 'runs-once', CallTable, 'admit', nothing, running],
  ['a request that is raised again', 'refusals', Prompts, 'restore', nothing, asking],
  [
    'a form that is asked again',
    'one-answer',
    DurableTable,
    'note',
    given((key, { form }) => [key, { form: { ...form, askedAs: null } }]),
    run(call('look', 'asks'), crash),
  ],
  ['an answer that never reaches its tool', 'one-answer', Execution, 'answer', nothing, answeredApart],
  [
    'a reconciliation that is untrue',
    'reconciled',
    CallJournal,
    'reconcile',
    given((record) => [record, { ran: 'no' }]),
    doubted,
  ],
  [
    'a reconciliation that is stored twice',
    'reconciled',
    CallTable,
    'reconcile',
    (real) =>
      function (...args) {
        real.apply(this, args);
        return real.apply(this, args);
      },
    doubted,
  ],
  ['a reconciliation that never comes', 'reconciled', Execution, 'inquire', nothing, doubted],
  ['a held call that is not taken up', 'survives', InvocationBroker, 'reattach', nothing, running],
  [
    'a release that is not sent',
    'nothing-left',
    Connection,
    'send',
    (real) =>
      async function (frame) {
        if (frame.kind !== 'client.capability.release') await real.call(this, frame);
      },
    running,
  ],
];
for (const [fault, invariant, { prototype }, method, spoil, transcript] of faults) {
  test(`${fault} breaks ${invariant}`, async (t) => {
    assert.equal((await replay(transcript)).violation, undefined);
    t.mock.method(prototype, method, spoil(prototype[method]));
    const { violation } = await replay(transcript);
    assert.equal(violation?.invariant, invariant, violation?.message);
  });
}
