import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CapabilityError } from 'capbroker/protocol';
import fc from 'fast-check';
import { answer, binding, registration, result, rig, turn } from './rig.js';

/** What a well-behaved provider and person do. These come more often, so that runs get deep. */
const likely = {
  ask: ({ call }) => call.ask(),
  answer: ({ call }) => call.forms.at(-1)?.resolve(answer),
  allow: ({ call }) => call.prompts[0]?.resolve(),
  written: ({ writes }) => writes.shift()?.resolve(),
  progress: ({ call }) => call.say('progress'),
  withdraw: ({ call }) => call.say('interaction_withdrawn', { interactionId: 'i1' }),
  stream: (run) => {
    if (run.chunks === undefined) run.call.say('result_start', { format: 'stream' });
    else run.call.chunk(run.chunks);
    run.chunks = (run.chunks ?? -1) + 1;
  },
  consume: ({ consuming }) => consuming.shift()?.(),
};
const moves = {
  ...likely,
  accepted: ({ call }) => call.say('accepted'),
  rejected: ({ call }) => call.say('rejected', { message: 'no' }),
  failed: ({ call }) => call.say('failed', { message: 'no' }),
  result: ({ call }) => call.say('result', { result }),
  end: ({ call, chunks = 0 }) => call.say('result_end', { chunkCount: chunks, byteLength: chunks }),
  staleAnswer: ({ call }) => call.forms[0]?.resolve(answer),
  handlerThrows: ({ call }) => call.forms.at(-1)?.reject(new Error('no')),
  deny: ({ call }) => call.prompts[0]?.reject(new Error('no')),
  writeFails: ({ writes }) => writes.shift()?.reject(new Error('no')),
  timer: ({ clock }) => clock.advance((clock.pending()[0]?.dueAt ?? clock.now()) - clock.now()),
  cancel: ({ call }) => call.cancel(),
  lose: (run) => {
    run.sentAtLoss ??= run.sent.length;
    run.released = run.broker.releaseConnection('c1');
  },
};
const move = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...Object.keys(likely)) },
  fc.constantFrom(...Object.keys(moves)),
);
const flags = fc.record(
  Object.fromEntries(['readOnly', 'prompted', 'consumer', 'bounded'].map((name) => [name, fc.boolean()])),
);
const script = fc.array(fc.tuple(move, fc.boolean()), { maxLength: 25, size: 'max' });

test('under any ordering a call settles once, tells the truth, releases last and leaves nothing', async () => {
  const outcomes = new Set();
  const property = fc.asyncProperty(
    flags,
    fc.nat(4),
    script,
    async ({ readOnly, prompted, consumer, bounded }, opening, steps) => {
      const run = {
        ...rig({ hold: ['call', 'admitted', 'interaction_result'], limits: { streamWindowChunks: 2 } }),
        consuming: [],
      };
      let ends = 0;
      const call = run.start({
        prompted,
        binding: binding({ readOnly }),
        onChunk: consumer ? () => new Promise((done) => run.consuming.push(done)) : undefined,
        onEnd: () => ends++,
        ...(bounded && { interactionTimeoutMs: 300, deadlineMs: 2500 }),
      });
      run.call = call;
      const early = call.frames()[0].admitted === true;
      if (opening > 0 && !early) moves.accepted(run);
      if (opening > 1) moves.allow(run);
      await turn();
      for (const [name, pause] of steps) {
        moves[name](run);
        if (pause) await turn();
        assert.ok(run.clock.pending().filter(({ purpose }) => purpose !== 'deadline').length <= 1);
      }
      const closed = run.broker.close();
      run.clock.advance(5000);
      await Promise.all([closed, run.released, turn()]);

      const sent = call.sent();
      const { error } = call.outcome;
      outcomes.add(error?.code ?? 'result');
      assert.equal(ends, 1);
      assert.ok(!error || error instanceof CapabilityError);
      const admitted = early || sent.includes('admitted');
      const disproved = early && error?.code === 'provider_rejected';
      assert.equal(error?.ran === 'no', !admitted || disproved);
      if (run.sentAtLoss !== undefined) assert.equal(sent.length, run.sentAtLoss);
      if (run.sentAtLoss === undefined || sent.includes('release'))
        assert.equal(sent.indexOf('release'), sent.length - 1);
      if (sent.includes('cancel'))
        assert.match(sent.slice(sent.indexOf('cancel')).join(), /^cancel(,release)?$/);
      assert.deepEqual(
        [run.timers(), run.broker.size, run.budget.bufferedBytes, run.idle, run.logged],
        [[], 0, 0, [registration], []],
      );
    },
  );
  await fc.assert(property, { seed: 20_001, numRuns: 1500 });
  for (const outcome of ['result', 'outcome_unknown', 'provider_failed', 'protocol_violation', 'cancelled'])
    assert.ok(outcomes.has(outcome), outcome);
});
