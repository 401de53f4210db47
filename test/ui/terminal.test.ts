import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkAnswer } from 'capbroker/protocol';
import { CLI, NATIVE, scratchFile } from '../command.js';
import { FIELDS, FILLED } from './fields.js';
import { CTRL_C, CTRL_U, DOWN, ENTER, showing, skip, terminal } from './terminal-rig.js';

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

test('capbroker call asks for permission and shows the form', { skip }, async (t) => {
  const config = scratchFile({ providers: { native: NATIVE }, rules: [{ decision: 'ask' }] });
  const { at } = terminal(t, `"${process.execPath}" "${CLI}" call deploy --config "${config}"`);
  await at(/Allow once/, `y${ENTER}`);
  await at(/Target/, `prod${ENTER}`);
  await at(/Send this/, ENTER);
  assert.equal(await at(/"target":"(\w+)"/), 'prod');
});
