import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectProvider, createHost } from 'capbroker';
import { termsOf } from '#display';
import { coreOf } from '#host';

const RULE = 'a rule requires approval for';
const why = (reason) => termsOf({ reason })[0].replace('Why it asks: ', '');

test('why a call asks is said in words, for each way to write a rule', async (t) => {
  const cases = [
    [{}, `${RULE} every tool`],
    [{ tool: 'echo' }, `${RULE} the tool "echo"`],
    [{ provider: 'p' }, `${RULE} every tool of the provider "p"`],
    [{ tool: 'p__echo' }, `${RULE} the tool "echo" of the provider "p"`],
    [{ provider: 'p*', tool: 'ec*' }, `${RULE} every tool like "ec*" of every provider like "p*"`],
    [{ tool: 'echo', when: 'args.path == "a/b"' }, `${RULE} the tool "echo" when args.path == "a/b"`],
  ];
  let reason: string | undefined;
  const host = createHost({
    onPermission(_call, context) {
      reason = context.reason;
      return { decision: 'allow' };
    },
  });
  t.after(() => host.close());
  await connectProvider({ host, name: 'p', tools: [{ name: 'echo', run: () => 'ran' }] });
  for (const [rule, expected] of cases) {
    coreOf(host, 'The test').setTerms({ rules: [{ decision: 'ask', ...rule }] });
    await host.call('echo', { path: 'a/b' });
    assert.equal(why(reason), expected);
  }
});

test('a mode and a resource are named as such, and any other reason stays as it is', () => {
  assert.equal(why('ask'), 'this session is set to ask before every call');
  assert.equal(why('resource file:///* of p'), `${RULE} every resource like "file:///*" of the provider "p"`);
  for (const reason of ['it is late', 'the condition of p/a when args.b could not be evaluated: no b'])
    assert.equal(why(reason), reason);
});
