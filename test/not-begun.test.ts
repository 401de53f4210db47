import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CapabilityError, NotBegunError } from 'capbroker';
import { ScriptedProvider } from 'capbroker/testkit';
import { z } from 'zod';
import { aborted, deferred, failureOf, rig, textOf } from './rig.js';

const refuse = (code?) => {
  throw new NotBegunError('the bank is busy', { code });
};
const endingOf = async (call) => {
  const { code, ran } = await failureOf(call);
  return `${code}/${ran}`;
};

test('a tool that throws NotBegunError did not run, however it was admitted', async (t) => {
  const run = ({ code }) => refuse(code);
  const { host } = await rig(t, {
    tools: [
      { name: 'act', run },
      { name: 'look', readOnly: true, run },
    ],
  });
  for (const tool of ['act', 'look']) {
    for (const code of ['invalid_arguments', 'provider_overloaded', 'capability_lost'])
      assert.equal(await endingOf(host.call(tool, { code })), `${code}/no`);
    for (const code of [undefined, 'denied', 7])
      assert.equal(await endingOf(host.call(tool, { code })), 'provider_rejected/no');
    assert.equal((await failureOf(host.call(tool, {}))).message, `${tool}: the bank is busy`);
  }
});

test('it may follow progress and a declined step, and it closes a form that is open', async (t) => {
  const step = { message: 'Sign in', url: 'https://example.com/login' };
  const shown = deferred();
  const declined = async (_, ctx) => {
    ctx.progress({ message: 'Signing in' });
    await ctx.ask(step);
    refuse();
  };
  const impatient = (_, ctx) => Promise.race([ctx.ask(step), shown.promise]).then(() => refuse());
  const { host } = await rig(t, {
    tools: [
      { name: 'declined', run: declined },
      { name: 'impatient', run: impatient },
    ],
  });
  const decline = () => ({ action: 'decline' });
  assert.equal(await endingOf(host.call('declined', {}, { onInteraction: decline })), 'provider_rejected/no');
  const wait = (_, { signal }) => {
    shown.resolve(signal);
    return aborted(signal).then(decline);
  };
  assert.equal(await endingOf(host.call('impatient', {}, { onInteraction: wait })), 'provider_rejected/no');
  assert.ok((await shown.promise).aborted);
});

test('no other error counts, nor one that comes after the tool has returned', async (t) => {
  const tools = [
    { name: 'nested', run: () => Promise.reject(new CapabilityError('denied', 'no', { ran: 'no' })) },
    { name: 'wrapped', run: () => Promise.reject(new Error('no', { cause: new NotBegunError('no') })) },
    { name: 'checked', output: z.object({}).refine(() => refuse()), run: () => ({}) },
    { name: 'encoded', run: () => ({ toJSON: () => refuse() }) },
    {
      name: 'streamed',
      async *run() {
        yield refuse();
      },
    },
  ];
  const { host } = await rig(t, { tools });
  for (const { name } of tools)
    assert.equal(await endingOf(host.call(name, {})), 'provider_failed/yes', name);
});

test('on a link without the feature the frame is skipped, valid or not', async (t) => {
  const { host } = await rig(t);
  const old = await ScriptedProvider.connect(host, {
    name: 'old',
    tools: [{ name: 'look', readOnly: true }],
  });
  const call = host.call('look', {});
  const { invocationId } = await old.next('call');
  assert.deepEqual((await old.next('link.welcome')).features, []);
  old.send({ kind: 'not_begun', invocationId, message: 'busy' });
  old.send({ kind: 'not_begun', invocationId });
  old.send({ kind: 'result', invocationId, result: { content: [{ type: 'text', text: 'seen' }] } });
  assert.equal(textOf(await call), 'seen');
});
