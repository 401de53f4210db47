import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatTrace, fuzz, replay } from 'capbroker/testkit';
import { charging, locking } from './own-code.js';

const failureOf = async (options) => (await fuzz({ seed: 1, runs: 300, ...options })).failures[0];
const verbs = ({ transcript }) => transcript.steps.map((step) => step.do);
const asker = { name: 'ask', run: (_args, ctx) => ctx.ask({ message: 'Sure?' }) };

test("a tool's failed assertion is a failure, with the dismissal that led to it", async () => {
  const failure = await failureOf(charging());
  assert.match(failure.violation.message, /pay.*AssertionError: charge \d+ was made twice/);
  assert.match(formatTrace(failure.trace), /open form 1.*(with cancel|timer interaction).*BROKEN/s);
  assert.equal(failure.caveat, undefined);
});

test('a tool that waits for a lock which another call holds during its form passes', async () => {
  assert.equal(await failureOf({ ...locking({ release: 'always' }), runs: 40 }), undefined);
});

test('a try-lock that leaks is found by afterRun, shrunk, and replayed', async () => {
  const afterRun = ({ call }) => call('edit');
  const code = { ...locking({ release: 'if answered', busy: 'throw' }), afterRun };
  const failure = await failureOf(code);
  assert.equal(failure.violation.invariant, 'after-run');
  assert.match(failure.violation.message, /busy/);
  assert.ok(verbs(failure).length <= 4, verbs(failure).join());
  assert.deepEqual(await replay(failure.transcript, code), failure);
  assert.equal(
    await failureOf({ ...locking({ release: 'always', busy: 'throw' }), afterRun, runs: 30 }),
    undefined,
  );
});

test('a failure that does not come again says so, and keeps the trace that it had', async () => {
  let runs = 0;
  const failure = await failureOf({ tools: [{ name: 'once', run: () => assert.notEqual(++runs, 3) }] });
  assert.match(failure.caveat, /did not reproduce/);
  assert.match(formatTrace(failure.trace), /the tool starts.*BROKEN tool-bug/s);
});

test('state that a failure leaves behind is named, and is not shrunk into a false story', async () => {
  let runs = 0;
  const failure = await failureOf({ tools: [{ name: 'worn', run: () => assert.ok(++runs < 10) }] });
  assert.match(failure.caveat, /left state behind.*beforeRun/);
});

const faultyHosts = {
  'a policy that throws': [{ policy: ({ args }) => args.path.length }, /policy.*TypeError/],
  'a policy with no verdict': [{ policy: () => true }, /policy gave true/],
  'an answer that does not fit': [{ onInteraction: () => ({ action: 'ok' }) }, /does not fit/],
  'a permission that is none': [{ rules: [{ decision: 'ask' }], onPermission: () => 'allow' }, /neither/],
};
for (const [what, [host, message]] of Object.entries(faultyHosts)) {
  test(`the app's own host is tested: ${what}`, async () => {
    const { violation } = await failureOf({ tools: [asker], host });
    assert.equal(violation.invariant, 'host-bug');
    assert.match(violation.message, message);
  });
}

test('a sound host passes, and its rules, grants and answers are the ones that count', async () => {
  const seen = { asked: 0, ran: 0, actions: new Set() };
  const run = async (_args, ctx) =>
    seen.ran++ + seen.actions.add((await ctx.ask({ message: '?' })).action).size;
  const tools = [
    { name: 'wipe', run: () => assert.fail('it was denied') },
    { name: 'edit', run },
    { name: 'look', readOnly: true, run },
  ];
  const host = {
    rules: [{ provider: 'files', tool: 'wipe', decision: 'deny' }],
    policy: async ({ provider }) => (provider === 'files' ? 'ask' : 'deny'),
    onPermission: () => ({ decision: 'allow', scope: ++seen.asked % 2 ? 'always' : 'once' }),
    onInteraction: () => ({ action: 'decline' }),
  };
  assert.equal(await failureOf({ tools, host, runs: 60 }), undefined);
  assert.ok(seen.ran > 0 && seen.asked > 0 && seen.actions.has('decline'));
});

test('a mistake in the hooks is named before anything runs', async () => {
  await assert.rejects(fuzz({ tools: [asker], name: '@a/b' }), /name must be/);
  await assert.rejects(
    fuzz({ tools: [asker], host: { rules: [{ provider: 'f*', decision: 'deny' }] } }),
    /as `name`/,
  );
  await assert.rejects(fuzz({ tool: asker }), /"tool" is not an option/);
  await assert.rejects(fuzz({ afterRun() {} }), /need tools/);
  await assert.rejects(fuzz({ tools: [asker], beforeRun: 1 }), /beforeRun must be a function/);
  await assert.rejects(fuzz({ tools: [asker], host: { polcy() {} } }), /host must be options/);
  await assert.rejects(fuzz({ tools: [asker], host: { rules: [{ tol: 'x', decision: 'deny' }] } }), /rules/);
});

test('a wrapped assertion is a failure too', async () => {
  const cause = new assert.AssertionError({ message: 'twice' });
  const wrapped = await failureOf({
    tools: [{ name: 'pay', run: () => Promise.reject(new Error('no', { cause })) }],
  });
  assert.equal(wrapped.violation.invariant, 'tool-bug');
});

test('a beforeRun that fails is named, and loses no failure that was found', async () => {
  await assert.rejects(
    fuzz({ tools: [asker], beforeRun: () => assert.fail('no database') }),
    /beforeRun threw: no database/,
  );
  const failure = await failureOf({ ...charging(), beforeRun: ({ isReplay }) => assert.ok(!isReplay) });
  assert.match(failure.caveat, /could not be replayed: beforeRun threw/);
});
