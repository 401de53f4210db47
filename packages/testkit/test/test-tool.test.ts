import assert from 'node:assert/strict';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { defineTool } from 'capbroker';
import { cancelAtEveryStep, testTool } from 'capbroker/testkit';
import { z } from 'zod';

const yes = { action: 'accept' };
const never = () => new Promise(() => {});
const greet = defineTool({
  name: 'greet',
  input: z.object({ greeting: z.string().default('Hello') }),
  async run({ greeting }, ctx) {
    const answer = await ctx.ask({ message: 'Who?', schema: z.object({ who: z.string().default('you') }) });
    ctx.progress({ current: 1 });
    return answer.action === 'accept' ? `${greeting}, ${answer.values.who}` : 'Nobody';
  },
});

test('a report holds the result and all that the caller saw', async () => {
  const report = await testTool(greet, { args: { greeting: 'Hi' }, answers: [yes] });
  assert.deepEqual(report.result.content, [{ type: 'text', text: 'Hi, you' }]);
  assert.deepEqual([report.error, report.ran, report.stopped], [undefined, true, true]);
  assert.deepEqual(report.steps, ['form', 'progress']);
  assert.deepEqual([report.forms[0].message, report.progress[0].current], ['Who?', 1]);
});

test('an answer may be a function of the form, and what it throws is rethrown', async () => {
  const echo = ({ message }) => ({ action: 'accept', values: { who: message } });
  assert.equal((await testTool(greet, { answers: [echo] })).result.content[0].text, 'Hello, Who?');
  await assert.rejects(testTool(greet, { answers: [() => assert.fail('wrong form')] }), /wrong form/);
});

test('a script that does not fit the tool is rejected with the reason', async () => {
  await assert.rejects(testTool(greet), /form 1, "Who\?", and no answer is left/);
  await assert.rejects(testTool(greet, { answers: [yes, yes] }), /used 1 of 2 answers/);
  await assert.rejects(testTool(greet, { answers: [yes], cancelAt: 3 }), /step 3 never came/);
  await assert.rejects(testTool(greet, { cancelAt: -1 }), RangeError);
  await assert.rejects(testTool({ ...greet, name: '' }), /refused/);
});

test('a failed call is reported, with whether the tool ran', async () => {
  const refused = await testTool(greet, { args: { greeting: 1 } });
  assert.deepEqual([refused.error.code, refused.ran], ['invalid_arguments', false]);
  const invalid = await testTool(greet, { answers: [{ action: 'accept', values: { who: 1 } }] });
  assert.deepEqual([invalid.error.code, invalid.ran, invalid.stopped], ['invalid_answer', true, true]);
});

test('the tool gets the context that the test gives', async () => {
  const where = { name: 'where', run: (_, { cwd, sessionId }) => ({ cwd, sessionId }) };
  const context = { cwd: '/project', sessionId: 's' };
  assert.deepEqual((await testTool(where, context)).result.structuredContent, context);
});

test('cancelling at every step covers the start and each form, progress report and chunk', async () => {
  const dump = defineTool({
    name: 'dump',
    async *run(_, ctx) {
      await ctx.ask({ message: 'Sure?' });
      ctx.progress({ current: 1 });
      yield 'a';
      yield 'b';
    },
  });
  const reports = await cancelAtEveryStep(dump, { answers: [yes] });
  assert.deepEqual(
    reports.map(({ steps, error, stopped }) => [steps.length, error.reason, stopped]),
    [0, 1, 2, 3, 4].map((count) => [count, 'cancelled', true]),
  );
  assert.deepEqual(reports[4].steps, ['form', 'progress', 'chunk', 'chunk']);
  assert.equal(Buffer.concat(reports[4].chunks).toString(), 'ab');
});

test('a tool that ignores its signal is reported as not stopped', async () => {
  const deaf = { name: 'deaf', run: never };
  const cancelled = await testTool(deaf, { cancelAt: 0, stopMs: 1 });
  assert.deepEqual([cancelled.error.reason, cancelled.stopped], ['cancelled', false]);
  const hung = await testTool(deaf, { deadlineMs: 5, stopMs: 1 });
  assert.equal(hung.error.reason ?? hung.error.code, 'timed_out');
});

test('a quiet web or Node stream counts as stopped once it is closed', async () => {
  const web = new ReadableStream({ start: (controller) => controller.enqueue('a') });
  const node = new PassThrough();
  node.write('a');
  for (const stream of [web, node])
    assert.equal((await testTool({ name: 'tail', run: () => stream }, { cancelAt: 1 })).stopped, true);
  assert.ok(node.destroyed);
});
