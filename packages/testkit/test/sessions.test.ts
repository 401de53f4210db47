import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatTrace, replay } from 'capbroker/testkit';
import { Permissions } from '../../host/src/permissions/permissions.js';
import { Prompts } from '../../session/src/prompts.js';
import { AuditTable } from '../../session/src/store/audit-table.js';
import { CallTable } from '../../session/src/store/call-table.js';
import { EventLog } from '../../session/src/store/event-log.js';
import { TurnTable } from '../../session/src/store/turn-table.js';
import { Register } from '../src/sessions/register.js';
import { sessions } from '../src/sessions/subject.js';
import { call, client, session, size } from './session-steps.js';

const run = (steps, setup = {}) => ({
  setup: { layer: 'sessions', store: 'memory', handlers: false, log: 'whole', retain: 'all', ...setup },
  steps: [{ do: 'open', session }, ...steps],
});
const granted = [call(1, 'edit', 'returns'), { do: 'decide', call: 1, by: 'bob', with: 'always' }];
const crashed = run(
  [
    call(1, 'look', 'returns'),
    call(2, 'edit', 'waits'),
    { do: 'decide', call: 2, by: 'bob', with: 'once' },
    { do: 'restart', crash: true },
  ],
  { store: 'file' },
);

test('a made-up run of sessions plays again from its JSON with the same trace', async () => {
  const { transcript, trace, violation } = await sessions.subject.improvise(5, new Set());
  assert.equal(violation, undefined);
  assert.match(formatTrace(trace), /call_ended/);
  assert.deepEqual((await replay(JSON.parse(JSON.stringify(transcript)))).trace, trace);
});

test('a value that was set by two requests at once may be either, until it is read', () => {
  const register = new Register('old');
  const [one, two, refused] = ['one', 'two', 'never'].map((value) => register.begin(value));
  one('done');
  two('done');
  refused('refused');
  assert.deepEqual(register.possible.sort(), ['one', 'two']);
  assert.deepEqual(
    ['old', 'one', 'two'].map((value) => register.observe(value)),
    [false, true, false],
  );
});

const faults = [
  ['an admission that is not stored', 'true-account', CallTable, 'admit', () => () => {}, crashed],
  [
    'a revocation that does nothing',
    'consent',
    Permissions,
    'revoke',
    () => () => true,
    run([...granted, { do: 'revoke', grant: 0 }]),
  ],
  ['a trail that is empty', 'audit', AuditTable, 'search', () => () => [], run(granted)],
  ['an entry that a crash leaves with no outcome', 'audit', AuditTable, 'cutOff', () => () => {}, crashed],
  [
    'a list of calls that forgets them',
    'kept',
    CallTable,
    'summaries',
    () => () => [],
    run([call(1, 'look', 'returns')]),
  ],
  [
    'an answer that is acknowledged and dropped',
    'one-answer',
    Prompts,
    'answer',
    () => async () => {},
    run([call(1, 'look', 'asks'), { do: 'answer', call: 1, form: 0, by: 'bob', with: 'one' }]),
  ],
  [
    'events that come in the wrong order',
    'events',
    EventLog,
    'page',
    (page) =>
      function (...given) {
        return page.apply(this, given).reverse();
      },
    run([call(1, 'look', 'returns'), { do: 'reader', session, act: 'start' }]),
  ],
  [
    'a turn whose words are not kept',
    'turns',
    TurnTable,
    'addChunk',
    () => () => {},
    run([
      { do: 'prompt', session, client, turn: 0, size, stubborn: false },
      { do: 'turn', session, act: 'say', size },
    ]),
  ],
  [
    'an old call that is not dropped',
    'retention',
    CallTable,
    'drop',
    () => () => {},
    run([call(1, 'look', 'returns'), { do: 'wait', ms: 15_000 }], { retain: 'days' }),
  ],
  [
    'a log that is never trimmed',
    'retention',
    EventLog,
    'trimThrough',
    () => () => {},
    run(
      [1, 2, 3, 4].map((number) => call(number, 'look', 'returns')),
      { log: 'few' },
    ),
  ],
  [
    'a callId that is not looked up',
    'refusals',
    CallTable,
    'identityOf',
    () => () => undefined,
    run([call(1, 'look', 'returns'), { do: 'repeat', call: 1, client, via: 'call' }]),
  ],
];
for (const [fault, invariant, { prototype }, method, spoil, transcript] of faults) {
  test(`${fault} breaks ${invariant}`, async (t) => {
    assert.equal((await replay(transcript)).violation, undefined);
    t.mock.method(prototype, method, spoil(prototype[method]));
    assert.equal((await replay(transcript)).violation?.invariant, invariant);
  });
}
