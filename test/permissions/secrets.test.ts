import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { connectProvider, createHost, toolResult } from 'capbroker';
import * as z from 'zod';
import { fieldsFromJsonSchema, MASK, marksOfSchema, masked } from '#protocol';
import { loadConfig } from '../../packages/cli/src/config/load.js';
import { scratchFile } from '../command.js';
import { failureOf, rig, textOf } from '../rig.js';
import { eventsUntil, outcomeOf, raise, scratchFolder, sessionRig } from '../sessions/rig.js';

const [PASSWORD, PIN, PRESET] = ['hunter"two', 'pin-7391', 'preset-key'];
const LEAK = /hunter|pin-7391|preset-key/;
const assertClean = (value) => assert.doesNotMatch(JSON.stringify(value), LEAK);
const input = z.object({ user: z.string(), password: z.string().meta({ secret: true }) });
const ARGS = { user: 'operator', password: PASSWORD };
const SHOWN = { user: 'operator', password: MASK };
const FIELDS = [
  { kind: 'string', name: 'pin', label: 'PIN', required: true, secret: true },
  { kind: 'string', name: 'key', label: 'Key', required: true, secret: true, default: PRESET },
  { kind: 'string', name: 'note', label: 'Note' },
];
const accept = (values) => ({ action: 'accept', values });

/** Tools that repeat their secrets wherever they can. `got` has what reached them. */
const careless = (got) => [
  {
    name: 'sign_in',
    input,
    async run(args, { ask, progress }) {
      progress({ message: `trying ${args.password}` });
      const { values } = await ask({ message: `Is it ${args.password}?`, fields: FIELDS });
      got.push({ ...args, ...values });
      return { ...args, ...values };
    },
  },
  { name: 'repeat', input, run: (args) => got.push(args) && `got ${args.password}` },
  { name: 'throw', input, run: (args) => Promise.reject(new Error(`bad ${JSON.stringify(args)}`)) },
];

test('a schema marks a secret at any depth, and nothing else is touched', () => {
  const mark = { writeOnly: true };
  const under = (a, rest = {}) => ({ properties: { a }, ...rest });
  for (const [schema, value, shown] of [
    [under({ format: 'password' }), 'x', MASK],
    [under({ secret: true }), { b: [1] }, MASK],
    [under(under(mark)), { a: 1, b: 2 }, { a: MASK, b: 2 }],
    [under({ items: mark }), [1, 2], [MASK, MASK]],
    [under({ prefixItems: [{}], items: mark }), [1, 2], [1, MASK]],
    [under({ items: [mark] }), [1, 2], [MASK, 2]],
    [under(under({}, { additionalProperties: mark })), { a: 1, b: 2 }, { a: 1, b: MASK }],
    [under({ prefixItems: [{}], contains: mark }), [1, 2], [MASK, MASK]],
    [{ dependencies: { y: ['z'], z: under(mark) } }, 1, MASK],
    [{ if: under(mark) }, 1, MASK],
    [under({ patternProperties: { '^(x+)+$': mark } }), { b: 2 }, { b: MASK }],
    [under({ anyOf: [{ type: 'null' }, { oneOf: [{ allOf: [mark] }] }] }), 'x', MASK],
    [under({ allOf: [under({}), { additionalProperties: mark }] }), { a: 1 }, { a: MASK }],
    [
      under({ $ref: '#/$defs/x~1y' }, { $defs: { 'x/y': { anyOf: [{ $ref: '#/properties/a' }, mark] } } }),
      1,
      MASK,
    ],
    [{ properties: { a: { $ref: '#' }, b: mark } }, { a: { b: 1, c: 2 } }, { a: { b: MASK, c: 2 } }],
    [under({ $ref: '#anchor' }, { $defs: { x: { $anchor: 'anchor', ...mark } } }), 1, MASK],
  ])
    assert.deepEqual(
      masked({ a: value, z: 0 }, marksOfSchema(schema)),
      { a: shown, z: 0 },
      JSON.stringify(schema),
    );
  const args = { b: { c: 1 } };
  assert.equal(masked(args, marksOfSchema(under(mark))), args);
  assert.equal(marksOfSchema({ properties: { secret: { type: 'string' } } }), undefined);
});

test('a schema that would take for ever to work out has all its arguments masked', () => {
  const to = (at) => ({ $ref: `#/$defs/${at}` });
  const $defs = { 40: { secret: true }, 0: { properties: { a: { anyOf: [to(0), to(1)] }, b: to(0) } } };
  for (let at = 1; at < 40; at++) $defs[at] = { additionalProperties: to(at + 1) };
  assert.deepEqual(masked({ z: 1 }, marksOfSchema({ ...to(0), $defs })), { z: MASK });
});

test("a form's schema marks its fields in the same ways", () => {
  const schema = z.object({
    a: z.string().meta({ secret: true }),
    b: z.string().meta({ writeOnly: true }).nullable(),
    c: z.string().meta({ format: 'password', id: 'Password' }),
    d: z.int().meta({ secret: true }),
    e: z.string(),
  });
  const secrets = fieldsFromJsonSchema(z.toJSONSchema(schema)).map(({ secret }) => secret);
  assert.deepEqual(secrets, [true, true, true, true, undefined]);
});

test('the policy, the tool and the caller get the secrets, and no prompt, sink or listener does', async (t) => {
  const [got, seen, judged] = [[], [], []];
  const { host } = await rig(t, {
    tools: careless(got),
    policy: ({ args }) => judged.push(args) && 'ask',
    onPermission: (call) => seen.push(call) && { decision: 'allow', args: call.args },
    onInteraction: (form) => seen.push(form) && accept({ pin: PIN, note: 'plain' }),
  });
  host.attachSink('s', { journal: async (call) => void seen.push(call) });
  for (const name of [
    'call_started',
    'call_progress',
    'interaction_request',
    'interaction_resolved',
    'call_ended',
  ])
    host.on(name, (event) => seen.push(event));
  const result = await host.call('sign_in', ARGS, { sessionId: 's', onProgress: (one) => seen.push(one) });
  const all = { ...ARGS, pin: PIN, key: PRESET, note: 'plain' };
  assert.deepEqual([judged, got, result.structuredContent], [[ARGS], [all], all]);
  assert.deepEqual(seen.at(-1).result.structuredContent, { ...SHOWN, pin: MASK, key: MASK, note: 'plain' });
  assert.deepEqual(seen.at(-1).call.args, SHOWN);
  assertClean([seen, host.audit()]);

  const error = await failureOf(host.call('throw', ARGS));
  assert.match(error.message, /"password":"\[secret\]"/);
  assertClean(error.stack);
  const copied = await failureOf(host.call('repeat', SHOWN));
  assert.deepEqual([copied.code, copied.ran], ['invalid_arguments', 'no']);
});

test("a secret is masked in an error's causes, and any other cause is left as it is", async (t) => {
  const plain = new Error('the directory is down');
  const causes = [new Error(`bad ${PASSWORD}`), new Error('refused', { cause: { sent: ARGS } }), plain];
  const policy = () => Promise.reject(causes.shift());
  const { host } = await rig(t, { tools: careless([]), policy });
  const told = [];
  host.on('call_ended', ({ error }) => told.push(inspect(error, { depth: 9 })));
  for (let left = 2; left > 0; left--) await failureOf(host.call('repeat', ARGS));
  assert.equal((await failureOf(host.call('repeat', ARGS))).cause, plain);
  assert.match(told[0], /\[cause\].*bad \[secret\]/);
  assertClean(told);
});

test('a form that repeats a secret in a field is stored without it, and its default reaches the tool', async (t) => {
  const run = async ({ password }, { ask }) => {
    const fields = [
      { kind: 'string', name: 'again', label: 'Password', default: password },
      { kind: 'boolean', name: 'keep', label: `Keep ${password}?`, description: `It is ${password}.` },
    ];
    return String((await ask({ message: 'Check these.', fields })).values.again === PASSWORD);
  };
  const { client } = await sessionRig(t, { tools: [{ name: 'check', input, run }] });
  const { callId } = await client.call('check', ARGS);
  const { interactionId } = (await eventsUntil(client, 'interaction_request')).at(-1);
  await client.answer(interactionId, accept({ keep: true }));
  assert.equal(textOf((await outcomeOf(client, { callId })).result), 'true');
  assertClean(await eventsUntil(client, 'call_ended'));
});

test('a secret that is the name of a kind of block leaves the result whole', async (t) => {
  const run = () => toolResult({ content: [{ type: 'text', text: 'text' }], isError: true });
  const { client } = await sessionRig(t, { tools: [{ name: 'odd', input, run }] });
  const { result } = await outcomeOf(client, await client.call('odd', { user: '', password: 'text' }));
  assert.deepEqual(result.content, [{ type: 'text', text: MASK }]);
});

test('the store and its log hold no secret, and a repeat is known after a restart and after retain', async (t) => {
  const [folder, got] = [scratchFolder(), []];
  const host = { rules: [{ tool: 'sign_in', decision: 'ask' }] };
  const first = await sessionRig(t, { tools: careless(got), host, store: join(folder, 'sessions.db') });
  const { client } = first;
  const { callId, requestId, args } = await raise(client, 'sign_in', ARGS);
  assert.deepEqual(args, SHOWN);
  await client.respondToPermission(requestId, { decision: 'allow', scope: 'always', sameArgs: true });
  const { interactionId, form } = (await eventsUntil(client, 'interaction_request')).at(-1);
  assert.deepEqual(form.fields[1], {
    kind: 'string',
    name: 'key',
    label: 'Key',
    required: false,
    secret: true,
  });
  await client.answer(interactionId, accept({ pin: PIN }));
  await outcomeOf(client, { callId });
  assert.deepEqual(got, [{ ...ARGS, pin: PIN, key: PRESET }]);
  await outcomeOf(client, await client.call('throw', { ...ARGS, user: 'x'.repeat(50_000) }));
  const json = JSON.stringify(ARGS);
  const turns = [];
  for (const prompt of [`/repeat ${json}`, `/p/repeat {"password": ${PIN}}`])
    turns.push(await client.getTurn((await client.prompt(prompt)).turnId, { wait: true }));
  assert.deepEqual(
    [turns[0].content[0].text, turns[0].text],
    [`/repeat ${JSON.stringify(SHOWN)}`, `got ${MASK}`],
  );
  assert.deepEqual(got[1], ARGS);
  const files = readdirSync(folder);
  assert.ok(files.includes('sessions.db-wal'));
  for (const file of files) assert.doesNotMatch(readFileSync(join(folder, file), 'latin1'), LEAK, file);

  const statuses = async ({ request }) => {
    const call = (changed) =>
      request('POST', '/api/sessions/s/calls', { callId, tool: 'sign_in', args: { ...ARGS, ...changed } });
    const answer = (values) =>
      request('POST', `/api/sessions/s/interactions/${interactionId}`, accept({ pin: PIN, ...values }));
    const replies = [await call(), await call({ user: 'other' }), await call({ password: 'other' })];
    replies.push(await answer(), await answer({ note: 'other' }), await answer({ pin: 'other' }));
    return replies.map(({ status }) => (status < 300 ? 'same' : status)).join();
  };
  assert.equal(await statuses(first), 'same,409,409,same,409,409');
  await statuses(first);
  await statuses(first);
  assert.equal(await statuses(first), 'same,409,same,same,409,same', 'guesses are soon told nothing');
  await first.server.close();
  const second = await first.serve();
  assert.equal(await statuses(second), 'same,409,same,same,409,same');
  await second.server.close();
  const third = await first.serve({ retain: { bytes: 1 } });
  while (!(await third.client.getCall(callId)).dropped) await new Promise(setImmediate);
  assert.match(await statuses(third), /^same,409,same,/);
  assert.equal(got.length, 2);
});

test("the app's marks hold for arguments and fields, and for a call that finds no tool", async (t) => {
  const secrets = [
    { tool: 'p/echo', args: ['users.*.pin'] },
    { provider: 'p', tool: 'a*', fields: ['target'] },
  ];
  const { client, host } = await sessionRig(t, { host: { secrets }, tools: careless([]) });
  const args = { users: [{ name: 'operator', pin: PIN }] };
  for (const tool of ['echo', 'ehco', 'gone/echo']) {
    const call = await outcomeOf(client, await client.call(tool, args));
    assert.deepEqual(call.args, { users: [{ name: 'operator', pin: MASK }] }, tool);
  }
  const { form, interactionId, callId } = await raise(client, 'ask');
  assert.equal(form.fields[0].secret, true);
  await client.answer(interactionId, accept({ target: PIN }));
  await outcomeOf(client, { callId });

  const rival = await connectProvider({ host, name: 'q', tools: [{ name: 'repeat', run() {} }] });
  t.after(() => rival.close());
  const ambiguous = await outcomeOf(client, await client.call('repeat', ARGS));
  assert.deepEqual([ambiguous.error.code, ambiguous.args], ['capability_ambiguous', SHOWN]);
  const { lastEventId } = await client.snapshot();
  assertClean(await eventsUntil(client, ({ id }) => id === lastEventId));
});

test('a condition sees the secret, and a reason that repeats it is masked', async (t) => {
  const rules = [{ tool: 'repeat', when: `args.password == '${PASSWORD}'`, decision: 'ask' }];
  const onPermission = () => ({ decision: 'deny', reason: `${PASSWORD} is too weak` });
  const { host } = await rig(t, { tools: careless([]), rules, onPermission });
  assert.match((await failureOf(host.call('repeat', ARGS))).message, /\[secret\] is too weak/);
  assertClean(host.audit());
});

test('a tool can tell that its host masks', async (t) => {
  const { host } = await rig(t, { tools: [{ name: 'tell', run: (_args, ctx) => `${ctx.masksSecrets}` }] });
  assert.equal(textOf(await host.call('tell')), 'true');
});

test('a mistake in secrets stops the start, and in a config it has its line', async () => {
  for (const [rule, message] of [
    [{ tool: 'a', arg: ['x'] }, /"arg"/],
    [{ tool: 'a' }, /must list "args" or "fields"/],
    [{ args: ['users[0].pin'] }, /must be a path/],
    [{ args: ['a..b'] }, /must be a path/],
    [{ args: ['*_token'] }, /must be a path/],
  ]) {
    assert.throws(() => createHost({ secrets: [rule] }), message);
    const { message: said } = await failureOf(
      loadConfig(scratchFile(`{"secrets": [\n${JSON.stringify(rule)}]}`)),
    );
    assert.match(said, message);
    assert.match(said, /config\.json:2/);
  }
});

test('each line of a secret is sought too, and never at the cost of a whole secret', async (t) => {
  const host = createHost({ secrets: [{ args: ['key', 'pin'] }] });
  t.after(() => host.close());
  const run = ({ key, pin }) => {
    const diff = key.split(/\r?\n/, 3).map((line) => `+${line.trim()}`);
    throw new Error(`${diff.join(' ')} ${JSON.stringify(diff[1])} ${pin}`);
  };
  await connectProvider({ host, name: 'p', tools: [{ name: 'edit', input: z.looseObject({}), run }] });
  const key = [PRESET, `  ${PASSWORD}`, '}', ...Array.from({ length: 200 }, (_, at) => `line ${at}`)];
  const { message } = await failureOf(host.call('edit', { key: key.join('\r\n'), pin: PIN }));
  assert.ok(message.endsWith(`+${MASK} +${MASK} +} "+${MASK}" ${MASK}`), message);
});
