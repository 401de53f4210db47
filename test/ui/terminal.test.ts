// A form that is answered waits out a doubled key, so those tests are in terminal.slow.ts.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { showing, skip } from './terminal-rig.js';

test("a form that is withdrawn closes, and a provider's escape sequences are shown inert", {
  skip,
}, async (t) => {
  const evil = '\x1b]0;owned\x07\x9b2J\u202e';
  const field = {
    kind: 'single_select',
    name: 'n',
    label: evil,
    description: evil,
    options: [{ value: 'v', label: evil }],
  };
  const { at, answers, screen } = showing(t, {
    message: evil,
    requester: { provider: evil, tool: evil },
    fields: [field],
  });
  const pid = await at(/PID (\d+)\./);
  await at(/Ctrl-C cancels/);
  process.kill(Number(pid), 'SIGUSR2');
  await at(/Withdrawn: the caller gave up/);
  assert.deepEqual(await answers(), [{ action: 'cancel' }]);
  assert.match(screen(), /\\u001b\]0;owned/);
  for (const mark of ['\x1b]', '\x07', '\x9b', '\u202e']) assert.ok(!screen().includes(mark));
});
