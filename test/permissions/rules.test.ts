import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectProvider, createHost, modelSafeName } from 'capbroker';
import fc from 'fast-check';
import { judge, Rulebook } from '#host';

/** A host in one process, with a provider for each key of `providers`. Whoever is asked says no. */
async function ruled(t, rules, providers = { p: ['t'] }, options = {}) {
  const warnings = [];
  let asked;
  const host = createHost({
    rules,
    logger: { warn: (line) => warnings.push(line) },
    onPermission(_call, context) {
      asked = context;
      return { decision: 'deny' };
    },
    ...options,
  });
  t.after(() => host.close());
  const join = (name, names) =>
    connectProvider({ host, name, tools: names.map((tool) => ({ name: tool, run: () => 'done' })) });
  const joined = {};
  for (const [name, names] of Object.entries(providers)) joined[name] = await join(name, names);
  async function fate(...call) {
    asked = undefined;
    const error = await host.call(...call).then(
      () => undefined,
      (error) => error,
    );
    if (error) assert.deepEqual([error.code, error.ran], ['denied', 'no'], error.message);
    const decision = asked ? 'ask' : error ? 'deny' : 'allow';
    const { reason, approvers } = asked ?? host.audit()[0];
    return { decision, reason, approvers, message: error?.message };
  }
  const decide = async (...call) => (await fate(...call)).decision;
  return { host, warnings, join, joined, fate, decide };
}

const REST_DENIED = { decision: 'deny' };
const HASHED = modelSafeName({ provider: 'my files', name: 'write' });

test('a rule names a tool by any of its spellings, and by no other', async (t) => {
  const providers = { files: ['write', 'read'], reader: ['delete'], 'my files': ['write'], a__b: ['c'] };
  const all = Object.entries(providers).flatMap(([name, tools]) => tools.map((tool) => `${name}/${tool}`));
  for (const [rule, named] of [
    [{ tool: 'write' }, ['files/write', 'my files/write']],
    [{ tool: 'files/write' }, ['files/write']],
    [{ tool: 'files__write' }, ['files/write']],
    [{ tool: 'files/*' }, ['files/write', 'files/read']],
    [{ tool: '*files__w*' }, ['files/write', 'my files/write']],
    [{ tool: HASHED }, ['my files/write']],
    [{ tool: 'read*' }, ['files/read']],
    [{ tool: 'my_files*' }, []],
    [{ provider: 'files', tool: 'files/write' }, ['files/write']],
    [{ provider: 'reader', tool: 'files/write' }, []],
  ]) {
    const denying = await ruled(t, [{ ...rule, decision: 'deny' }], providers);
    const allowing = await ruled(t, [{ ...rule, decision: 'allow' }, REST_DENIED], providers);
    for (const name of all)
      assert.deepEqual(
        [await denying.decide(name), await allowing.decide(name)],
        named.includes(name) ? ['deny', 'allow'] : ['allow', 'deny'],
        `${JSON.stringify(rule)} on ${name}`,
      );
  }
  const { decide } = await ruled(t, [{ tool: 'a__b__c', decision: 'deny' }], providers);
  assert.equal(await decide('a__b/c'), 'deny');
});

for (const [tool, owner] of [
  ['files/write', 'files'],
  ['files__write', 'files'],
  [HASHED, 'my files'],
]) {
  test(`a tool that calls itself ${tool} gains no allow that is meant for ${owner}`, async (t) => {
    const name = `other/${tool}`;
    const { decide, join } = await ruled(t, [{ tool, decision: 'allow' }, REST_DENIED], { other: [tool] });
    assert.equal(await decide(name), 'allow');
    const provider = await join(owner, ['write']);
    assert.deepEqual([await decide(name), await decide(`${owner}/write`)], ['deny', 'allow']);
    await provider.close();
    assert.equal(await decide(name), 'deny');

    const both = { other: [tool], [owner]: ['write'] };
    const pinned = await ruled(t, [{ provider: 'other', tool, decision: 'allow' }, REST_DENIED], both);
    assert.equal(await pinned.decide(name), 'allow');
    for (const decision of ['ask', 'deny'])
      assert.equal(await (await ruled(t, [{ tool, decision }], both)).decide(name), decision);
  });
}

test('a provider that never came up keeps its names too', async (t) => {
  const rules = [{ tool: 'files__read', decision: 'allow' }, REST_DENIED];
  const { host, decide } = await ruled(t, rules, { other: ['files__read'] });
  await assert.rejects(host.supervise({ name: 'files', start: () => Promise.reject(new Error('broken')) }));
  assert.equal(await decide('files__read'), 'deny');
});

test('a rule that matches nothing is warned of once, with the nearest name', async (t) => {
  const rules = [
    { tool: 'files/wirte_file' },
    { provider: 'files', tool: 'raed_*' },
    { provider: 'fils' },
    { tool: 'fiels__read_file' },
    { tool: 'Deploy' },
    { tool: 'files/write_file', when: 'false' },
    { tool: 'deploy' },
    {},
  ].map((rule) => ({ ...rule, decision: 'allow' }));
  const { warnings, decide, join } = await ruled(t, rules, { files: ['write_file', 'read_file'] });
  assert.deepEqual(warnings.splice(0), [
    'rules[0]: "files/wirte_file" matches no tool; the nearest is "files/write_file".',
    'rules[1]: "raed_*" matches no tool of files; the nearest is "read_file".',
  ]);
  await join('late', ['deploy']);
  await decide('deploy');
  await decide('deploy');
  await join('fils', []);
  assert.deepEqual(warnings, [
    'rules[2]: "fils" matches no provider with tools; the nearest is "files".',
    'rules[3]: "fiels__read_file" matches no tool; the nearest is "files__read_file".',
    'rules[4]: "Deploy" matches no tool; the nearest is "deploy".',
  ]);
});

test('a condition sees the arguments, the tool and the caller', async (t) => {
  const args = JSON.parse(
    '{ "n": 5, "half": 2.5, "list": [1, "a", {}], "none": null, "constructor": { "name": 1 }, "a b": 3 }',
  );
  args.bytes = Buffer.from('abc');
  const caller = { id: 'nightly-job', roles: ['ops'] };
  for (const [when, isMet, options] of [
    ['args.n > 4 && args.n <= 5.0 && args.n == 5 && args.n != 6 && 5 == args.n', true],
    ['args.n > 5', false],
    ['args.n + 1 == 6 && 1 - args.n == -4 && args.half * 2 == args.n', true],
    ['args.n / 2 == 2.5 && args.n % 2 == 1 && size(args.list) + args.n == 8', true],
    ['args.n in [1, 5] && args.half in [1, 2.5] && 1 in args.list', true],
    ['args.n in [1, 2]', false],
    ["args.none == null && !has(args.other) && !has(args.toString) && args['a b'] == 3", true],
    ["args.constructor.name == 1 && args.bytes == b'abc' && size(args.bytes) == 3", true],
    ["tool == 't' && args.list[1].matches('^[a-c]$')", true],
    ["caller.id == 'nightly-job' && 'ops' in caller.roles", true, { caller }],
    ["'ops' in caller.roles", false, { caller: { id: 'guest' } }],
    ["'ops' in caller.roles || caller.id != ''", false],
  ]) {
    const { fate } = await ruled(t, [{ tool: 't', when, decision: 'deny' }]);
    const { decision, reason } = await fate('t', args, options);
    assert.deepEqual([decision, reason], isMet ? ['deny', `*/t when ${when}`] : ['allow', undefined], when);
  }
});

test('a denial gives a qualified name as it was typed', async (t) => {
  for (const tool of ['p__t', 'p/t']) {
    const { fate } = await ruled(t, [{ tool, decision: 'deny' }]);
    assert.equal((await fate('t')).reason, tool);
  }
});

test('a bad rule makes createHost throw, and says which', () => {
  for (const [rule, message] of [
    [{ when: 'args.n >' }, /\[1\]\.when: Unexpected token: EOF, at character 9$/],
    [{ when: 'arg.n > 1' }, /Unknown variable: arg/],
    [{ when: "caller.name == 'x'" }, /No such key: name/],
    [{ when: "inside(args.path, '/a')" }, /inside/],
    [{ when: "args.path.startswith('/a')" }, /startswith/],
    [{ when: 'tool' }, /must be true or false/],
    [{ when: 'args' }, /must be true or false/],
    [{ when: 'args.n + 1' }, /must be true or false/],
    [{ when: "args.all.exists(p, within(p, 'scratch'))" }, /the folder is not absolute/],
    [{ when: "args.path.matches('(')" }, /regular expression/],
    [{ when: "tool == 'files/write'" }, /bare name.*in the rule's "tool"/],
    [{ when: "'files__write' != tool" }, /bare name/],
    [{ when: "args.n > 1 && tool in ['read', 'files/write']" }, /bare name/],
    [{ when: '' }, /when/],
    [{ when: true }, /when/],
    [{ approvers: [] }, /approvers/],
    [{ approvers: 'ops' }, /approvers/],
    [{ approvers: ['ops'], decision: 'allow' }, /\[1\]\.approvers: go only with the decision "ask"/],
  ])
    assert.throws(() => createHost({ rules: [{ decision: 'ask' }, { decision: 'ask', ...rule }] }), {
      name: 'TypeError',
      message,
    });
});

const BROKEN = 'args.missing == 1';
const ask = (...approvers) => ({ decision: 'ask', ...(approvers.length > 0 && { approvers }) });
const [allow, deny] = [{ decision: 'allow' }, { decision: 'deny' }];

test('a condition that cannot be evaluated gives the stricter of its two outcomes', async (t) => {
  for (const [doubted, later, expected, { mode, policy } = {}] of [
    [deny, [], deny],
    [deny, [allow], deny, { mode: 'allow' }],
    [ask(), [allow], ask()],
    [ask(), [deny], deny],
    [ask(), [], allow, { mode: 'allow' }],
    [allow, [], allow],
    [allow, [ask()], ask()],
    [allow, [deny], deny, { mode: 'allow' }],
    [allow, [], ask(), { policy: () => 'ask' }],
    [ask('ops'), [ask()], ask('ops'), { mode: 'allow', policy: () => 'allow' }],
    [ask(), [ask('ops')], ask('ops'), { mode: 'ask' }],
    [ask('ops', 'auditor'), [ask('auditor', 'ops')], ask('auditor', 'ops')],
    [ask('ops'), [ask('ops', 'auditor')], deny],
    [ask('ops'), [{ ...ask('auditor'), when: BROKEN }, allow], deny],
  ]) {
    const { host, fate } = await ruled(t, [{ ...doubted, when: BROKEN }, ...later], undefined, { policy });
    host.attachSink('s', { permissionMode: mode ?? 'default' });
    const { decision, approvers, reason, message } = await fate('t', {}, { sessionId: 's' });
    const label = JSON.stringify([doubted, later, mode]);
    assert.deepEqual({ decision, ...(approvers && { approvers }) }, expected, label);
    for (const text of decision === 'deny' ? [reason, message] : [reason])
      assert.match(text, /could not be evaluated: args\.missing is missing/, label);
  }
});

test('whatever the rules, a doubt is never looser than any way in which it could have come out', () => {
  const rule = fc.record({
    terms: fc.constantFrom(allow, deny, ask(), ask('ops'), ask('auditor')),
    when: fc.constantFrom('true', 'false', BROKEN),
    truth: fc.constantFrom('true', 'false'),
  });
  const policy = fc.constantFrom(undefined, ...[allow, ask(), deny].map((one) => ({ ...one, by: 'policy' })));
  const mode = fc.constantFrom('default', 'ask', 'allow', 'read_only');
  const tool = { provider: 'p', name: 't', readOnly: true };
  const rank = ({ decision }) => ['allow', 'ask', 'deny'].indexOf(decision);
  fc.assert(
    fc.property(fc.array(rule, { maxLength: 4 }), policy, mode, (rules, policy, mode) => {
      const [doubted, known] = [false, true].map((isKnown) => {
        const written = rules.map(({ terms, when, truth }) => ({
          ...terms,
          when: isKnown && when === BROKEN ? truth : when,
        }));
        return judge(new Rulebook(written).find(tool, { args: {} }), policy, mode, tool);
      });
      assert.ok(rank(doubted) >= rank(known));
      if (known.approvers && doubted.decision === 'ask') assert.deepEqual(doubted.approvers, known.approvers);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("no reason, error or log quotes an argument's value", async (t) => {
  const args = { key: 'hunter2(', path: `/${'hunter2'.repeat(99)}`, zero: 0 };
  for (const when of [
    'args[args.key] == 1',
    'int(args.key) == 1',
    "'a'.matches(args.key)",
    'timestamp(args.key) > timestamp(0)',
    'args.key > 1',
    'args.key',
    '1 % args.zero == 1',
    "within(args.key, '/a')",
    "within(args.path, '/a')",
    "within('/a', args.key)",
  ]) {
    const { host, fate, warnings } = await ruled(t, [{ when, decision: 'deny' }]);
    const outcome = await fate('t', args);
    assert.match(outcome.message, /could not be evaluated/, when);
    assert.doesNotMatch(JSON.stringify([outcome, warnings, host.audit()[0].reason]), /hunter2/, when);
  }
});
