// A hang takes real seconds to tell from slowness.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { formatTrace, fuzz } from 'capbroker/testkit';
import { locking } from './own-code.js';

const tools = [{ name: 'ask', run: (_args, ctx) => ctx.ask({ message: 'Sure?' }) }];

test('a lock that leaks gives a short trace, with the form and what cut it short', async () => {
  const [failure] = (await fuzz({ seed: 1, ...locking({ release: 'if answered' }) })).failures;
  assert.match(failure.violation.message, /edit.*still running 5 s/);
  assert.match(formatTrace(failure.trace), /open form 1.*cancel.*BROKEN/s);
  assert.deepEqual(
    [failure.transcript.steps.map((step) => step.do), failure.caveat],
    [['call', 'deliver_all', 'cancel'], undefined],
  );
});

test('a handler may wait for a person, but must settle once its signal aborts', async () => {
  const patient = (_form, { signal }) => once(signal, 'abort');
  assert.deepEqual((await fuzz({ seed: 1, runs: 60, tools, host: { onInteraction: patient } })).failures, []);
  const deaf = () => new Promise(() => {});
  const [failure] = (await fuzz({ seed: 1, tools, host: { onInteraction: deaf } })).failures;
  assert.match(failure.violation.message, /onInteraction.*had not settled 5 s after its signal/);
});

test('with no beforeRun the same leak keeps its whole trace, and says why', async () => {
  const [failure] = (await fuzz({ seed: 3, tools: locking({ release: 'if answered' }).tools })).failures;
  assert.match(formatTrace(failure.trace), /open form 1.*cancel.*BROKEN/s);
  assert.match(failure.caveat, /left state behind/);
});

test('tools that run or stream until they are cancelled pass, and one that will not stop fails', async () => {
  const watch = { name: 'watch', run: (_args, { signal }) => signal.aborted || once(signal, 'abort') };
  const tail = {
    name: 'tail',
    async *run() {
      for (;;) yield new Uint8Array(1);
    },
  };
  assert.deepEqual((await fuzz({ seed: 1, runs: 20, tools: [watch, tail] })).failures, []);
  const [failure] = (await fuzz({ seed: 1, tools: [{ name: 'deaf', run: () => new Promise(() => {}) }] }))
    .failures;
  assert.match(failure.violation.message, /deaf.*after ctx.signal was aborted/);
});
