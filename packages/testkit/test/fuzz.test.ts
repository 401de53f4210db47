import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { test } from 'node:test';
import { formatTranscript, fuzz, replay, toMermaid } from 'capbroker/testkit';
import { z } from 'zod';

test('80 seeded schedules break no invariant', async () => {
  const { runs, failures, reached } = await fuzz({ seed: 1, runs: 80 });
  assert.deepEqual(failures, []);
  assert.equal(runs, 80);
  for (const phase of ['admitting', 'awaiting_interaction', 'chunked', 'withdrawing'])
    assert.ok(reached[phase], phase);
});

test('the same seed gives the same report, and another seed another', async () => {
  const report = await fuzz({ seed: 2, runs: 15 });
  assert.deepEqual(await fuzz({ seed: 2, runs: 15 }), report);
  assert.notEqual((await fuzz({ seed: 3, runs: 15 })).steps, report.steps);
});

const transcripts = new URL('transcripts/', import.meta.url);
for (const name of readdirSync(transcripts)) {
  test(`the transcript ${name} breaks no invariant`, async () => {
    const { violation } = await replay(JSON.parse(readFileSync(new URL(name, transcripts), 'utf8')));
    assert.equal(violation, undefined);
  });
}

test('sound tools raise no alarm, and get arguments that fit their schemas', async () => {
  const point = z.tuple([z.int().lt(0), z.ipv4()]).meta({ id: 'point' });
  let plotted = 0;
  const schema = z.object({ word: z.string().refine((word) => word.length > 2) });
  const tools = [
    { name: 'plot', input: z.object({ point }), run: () => ({ plotted: ++plotted }) },
    { name: 'refined', run: async (_, ctx) => (await ctx.ask({ message: 'Word?', schema })).action },
    { name: 'node', run: () => Readable.from(['a', 'b']) },
    { name: 'fails', run: () => Promise.reject(new Error('no such service')) },
  ];
  assert.deepEqual((await fuzz({ seed: 1, runs: 60, tools })).failures, []);
  assert.ok(plotted > 0);
});

test('a buggy tool shrinks to a few steps that replay exactly', async () => {
  const tools = [
    { name: 'hasty', run: async (_, ctx) => `${(await ctx.ask({ message: 'Who?' })).values.who}` },
  ];
  const [failure] = (await fuzz({ seed: 1, tools })).failures;
  assert.equal(failure.violation.invariant, 'tool-bug');
  assert.match(failure.violation.message, /hasty.*TypeError/);
  assert.ok(failure.transcript.steps.length <= 4);
  const saved = JSON.parse(formatTranscript(failure.transcript));
  assert.deepEqual(await replay(saved, { tools }), failure);
  await assert.rejects(replay(saved), /tools of your own/);
});

test('text in a Mermaid diagram stays text', () => {
  const lines = toMermaid([{ from: 'a', to: 'host', text: 'x;\nend %% <b>#1</b>' }])
    .trimEnd()
    .split('\n');
  assert.equal(lines.length, 4);
  assert.match(lines[3].replace(/#\d+;/g, ''), /^ {2}a->>host: x[^;%<>#]+$/);
});

test('a party with any name gets a place in a Mermaid diagram', () => {
  const diagram = toMermaid([{ from: 'client 1;', to: 'host', text: 'call' }]);
  assert.match(diagram, /participant host\n {2}participant p1 as client 1#59;\n {2}p1->>host: call/);
});
