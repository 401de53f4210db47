import assert from 'node:assert/strict';
import { test } from 'node:test';
import { defaultLimits } from 'capbroker/protocol';
import fc from 'fast-check';
import { Assembly, addChunk, checkEnd, slices, splitResult, startTransfer } from '#protocol';

const block = fc.oneof(
  fc.string().map((text) => ({ type: 'text', text })),
  fc.uint8Array({ maxLength: 300, size: 'max' }).map((data) => ({ type: 'blob', data })),
);
const sending = fc
  .tuple(fc.array(block, { maxLength: 4 }), fc.constantFrom('cbor', 'json'), fc.integer({ min: 1, max: 9 }))
  .map(([content, format, size]) => {
    const { start, parts } = splitResult('id', { content }, format, 64);
    const chunks = parts.flatMap((part) => [...slices(part, size)]).map((data, index) => ({ index, data }));
    return { content, start, chunks, end: { chunkCount: chunks.length, byteLength: start.byteLength } };
  });

test('results whose chunks interleave in any way are each put back whole', () => {
  const property = fc.property(
    fc.array(sending, { minLength: 1, maxLength: 4 }),
    fc.array(fc.nat(), { minLength: 1 }),
    (all, picks) => {
      const open = all.map((one) => ({
        ...one,
        transfer: startTransfer(one.start),
        assembly: new Assembly(one.start),
      }));
      for (let turn = 0; open.length > 0; turn++) {
        const at = picks[turn % picks.length] % open.length;
        const one = open[at];
        const chunk = one.chunks[one.transfer.chunkCount];
        if (chunk) {
          one.transfer = addChunk(one.transfer, chunk);
          one.assembly.add(chunk.data);
          continue;
        }
        assert.equal(checkEnd(one.transfer, one.end), undefined);
        assert.deepEqual(one.assembly.finish(defaultLimits), { content: one.content });
        open.splice(at, 1);
      }
    },
  );
  fc.assert(property, { seed: 5, numRuns: 200 });
});

test('a chunk that is lost, repeated, moved or resized is always noticed, as is a wrong total', () => {
  const damages = [
    ({ chunks }, at) => chunks.splice(at, 1),
    ({ chunks }, at) => chunks.splice(at, 0, chunks[at]),
    ({ chunks }) => chunks.reverse(),
    ({ chunks }, at) => chunks.splice(at, 1, { index: at, data: chunks[at].data.subarray(1) }),
    ({ chunks }, at) => chunks.splice(at, 1, { index: at, data: new Uint8Array(10) }),
    ({ end }) => end.chunkCount++,
    ({ end }) => end.byteLength--,
    ({ start }) => start.byteLength++,
  ];
  const property = fc.property(sending, fc.nat(), (original, at) => {
    for (const damage of damages) {
      const one = { start: { ...original.start }, chunks: [...original.chunks], end: { ...original.end } };
      damage(one, at % one.chunks.length);
      const last = one.chunks.reduce(
        (transfer, chunk) => (typeof transfer === 'string' ? transfer : addChunk(transfer, chunk)),
        startTransfer(one.start),
      );
      assert.equal(typeof (typeof last === 'string' ? last : checkEnd(last, one.end)), 'string');
    }
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});

test('memory is taken as bytes arrive, not as declared', () => {
  const assembly = new Assembly({ format: 'stream', byteLength: 2 ** 40 });
  assembly.add(new Uint8Array(100));
  assert.ok(assembly.finish(defaultLimits).content[0].data.buffer.byteLength <= 800);
});

test('attachments must fit the result and belong to a block', () => {
  const attachments = [{ block: 3, byteLength: 1 }];
  assert.match(startTransfer({ format: 'json', byteLength: 0, attachments }), /longer/);
  const assembly = new Assembly({ format: 'json', byteLength: 15, attachments });
  assembly.add(Buffer.from('x{"content":[]}'));
  assert.match(assembly.finish(defaultLimits).detail, /block 3/);
});
