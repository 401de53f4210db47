import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { CTRL_U, ENTER, showing, skip } from './terminal-rig.js';

const UP = '\x1b[A';
const text = (name, more = {}) => ({ kind: 'string', name, label: name, ...more });

test('keys that are pressed twice answer one request, and do not send a form', { skip }, async (t) => {
  const { at, answers } = showing(
    t,
    { provider: 'p', tool: 'one' },
    { provider: 'p', tool: 'two' },
    { message: 'Fill me', fields: [text('Name')] },
  );
  const twice = async (pattern, keys) => {
    await at(pattern, keys);
    await setTimeout(200);
    await at(/(?:)/, keys);
  };
  await twice(/Let p\/one run/, `y${ENTER}`);
  await at(/Let p\/two run/, ENTER);
  await twice(/Name/, ENTER);
  await at(/Send this/, `n${ENTER}`);
  assert.deepEqual(
    (await answers()).map(({ action, decision }) => action ?? decision),
    ['allow', 'deny', 'decline'],
  );
});

test('pasted lines stay in their field, and a number that would change is refused', { skip }, async (t) => {
  const fields = [
    text('Bare'),
    text('Marked', { secret: true }),
    { kind: 'number', name: 'n', label: 'Size' },
  ];
  const { at, answers } = showing(t, { message: 'Fill me', fields });
  await at(/Bare/, `a\rb\rc${ENTER}`);
  await at(/Marked/, `\x1b[200~d\r\te\r\x1b[201~${ENTER}`);
  await at(/Size/, `9007199254740993${ENTER}`);
  await at(/cannot be sent exactly/, `${CTRL_U}1.50${ENTER}`);
  await at(/Send this/, ENTER);
  assert.deepEqual((await answers())[0].values, { Bare: 'a\nb\nc', Marked: 'd\n\te\n', n: 1.5 });
});

test('a permission says who asked and why, and can show all of its arguments', { skip }, async (t) => {
  const args = { text: `${'word '.repeat(1_000)}FINIS` };
  const { at, answers, screen } = showing(t, {
    provider: 'p',
    tool: 'w',
    args,
    caller: 'ann',
    reason: 'p/*',
    approvers: ['ops'],
  });
  await at(
    /Asked by ann[\s\S]*Why it asks: p\/\*[\s\S]*approval of ops[\s\S]*Show all the arguments/,
    UP + ENTER,
  );
  await at(/FINIS[\s\S]*Let p\/w run/, `y${ENTER}`);
  assert.equal((await answers())[0].scope, 'once');
  assert.doesNotMatch(screen(), /Always allow/);
});
