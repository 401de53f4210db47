import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkAnswer } from 'capbroker/protocol';
import { CLI, NATIVE, scratchFile } from '../command.js';
import { FIELDS, FILLED } from './fields.js';
import { CTRL_C, CTRL_U, DOWN, ENTER, showing, skip, terminal } from './terminal-rig.js';

const UP = '\x1b[A';
const text = (name, more = {}) => ({ kind: 'string', name, label: name, ...more });

test('every kind of field is asked, with its default, until its value is valid', { skip }, async (t) => {
  const { at, answers } = showing(t, { message: 'Fill me', fields: FIELDS });
  await at(/p\/ask asks[\s\S]*Email/, `nope${ENTER}`);
  await at(/must be an email address/, `${CTRL_U}a@example.com${ENTER}`);
  await at(/Count[\s\S]*1 to 9/, `3${ENTER}`);
  await at(/default: 0.5/, ENTER);
  await at(/Sure/, `y${ENTER}`);
  await at(/One fruit/, DOWN + ENTER);
  await at(/Many fruits/, `${DOWN} ${ENTER}`);
  await at(/Send this to p\/ask/, ENTER);
  assert.deepEqual(checkAnswer(FIELDS, (await answers())[0]).answer.values, FILLED);
});

test('a secret is typed without echo, and is checked like any other text', { skip }, async (t) => {
  const fields = [{ kind: 'string', name: 'pin', label: 'PIN', required: true, minLength: 4, secret: true }];
  const { at, answers, screen } = showing(t, { message: 'Sign in', fields });
  await at(/PIN/, `zq${ENTER}`);
  await at(/at least 4 characters\./, `xj${ENTER}`);
  await at(/Send this to p\/ask/);
  assert.doesNotMatch(screen(), /zq|xj/);
  await at(/Decline/, ENTER);
  assert.deepEqual((await answers())[0].values, { pin: 'zqxj' });
});

test('requests queue, Ctrl-C cancels only the one on show, and the terminal is restored', {
  skip,
}, async (t) => {
  const { at, answers, screen } = showing(
    t,
    { message: 'First', fields: FIELDS },
    { message: 'Second', url: 'https://example.com/a?b=c' },
    { provider: 'p', tool: 'wipe', args: { all: true } },
    { provider: 'p', tool: 'read' },
  );
  await at(/Email/);
  assert.doesNotMatch(screen(), /Second/);
  await at(/Ctrl-C cancels/, CTRL_C);
  await at(/https:\/\/example\.com\/a\?b=c[\s\S]*Go on/, `y${ENTER}`);
  await at(/"all": true[\s\S]*Allow once/, ENTER);
  await at(/Let p\/read run[\s\S]*Allow once/, `y${ENTER}`);
  assert.deepEqual(
    (await answers()).map(({ action, decision }) => action ?? decision),
    ['cancel', 'accept', 'deny', 'allow'],
  );
  assert.deepEqual([await at(/(-?icanon) /), await at(/(-?echo) /)], ['icanon', 'echo']);
});

test('capbroker call asks for permission and shows the form', { skip }, async (t) => {
  const config = scratchFile({ providers: { native: NATIVE }, rules: [{ decision: 'ask' }] });
  const { at } = terminal(t, `"${process.execPath}" "${CLI}" call deploy --config "${config}"`);
  await at(/Allow once/, `y${ENTER}`);
  await at(/Target/, `prod${ENTER}`);
  await at(/Send this/, ENTER);
  assert.equal(await at(/"target":"(\w+)"/), 'prod');
});

test('keys that are pressed twice answer one request, and do not send a form', { skip }, async (t) => {
  const { at, answers } = showing(
    t,
    { provider: 'p', tool: 'one' },
    { provider: 'p', tool: 'two' },
    { message: 'Fill me', fields: [text('Name')] },
  );
  const pid = Number(await at(/PID (\d+)\./));
  const twice = async (pattern, keys) => {
    await at(pattern);
    process.kill(pid, 'SIGALRM');
    await at(/ONCE\./, keys);
    await at(/AGAIN\./, keys);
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
  await at(/a␤b␤c/);
  await at(/Marked/, `\x1b[200~d␤␉\r\te\r\x1b[201~${ENTER}`);
  await at(/Size/, `9007199254740993${ENTER}`);
  await at(/cannot be sent exactly/, `${CTRL_U}1.50${ENTER}`);
  await at(/Send this/, ENTER);
  assert.deepEqual((await answers())[0].values, { Bare: 'a\nb\nc', Marked: 'd␤␉\n\te\n', n: 1.5 });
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
    /Asked by ann[\s\S]*Why it asks: a rule[\s\S]*approval of ops[\s\S]*Show all the arguments/,
    UP + ENTER,
  );
  await at(/FINIS[\s\S]*Let p\/w run/, `y${ENTER}`);
  assert.equal((await answers())[0].scope, 'once');
  assert.doesNotMatch(screen(), /Always allow/);
});
