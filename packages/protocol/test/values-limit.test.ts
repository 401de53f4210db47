import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import {
  check,
  checkAnswer,
  isRecord,
  JsonCounter,
  parseProviderFrame,
  registerFrameSchema,
  toWireValue,
} from '#protocol';
import { codecs } from '../src/codec/messages.js';

const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);

/** The rule as the specification states it. */
function countOf(value) {
  if (value instanceof Uint8Array) return 16;
  if (Array.isArray(value)) return 4 + sum(value.map(countOf));
  if (isRecord(value)) return 4 + sum(Object.values(value).map((member) => 2 + countOf(member)));
  return typeof value === 'string' ? 2 : 1;
}

const text = fc.string({ unit: fc.constantFrom('"', '\\', '[', '{', ',', '\n', 'é', 'a') });
const { value: anyValue } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, false, 0, -1.5e-7, 2 ** 40),
    text,
    fc.uint8Array(),
    fc.array(tie('value')),
    fc.dictionary(text, tie('value'), { noNullPrototype: true }),
  ),
}));

for (const encoding of ['cbor', 'json']) {
  test(`${encoding} is decoded up to exactly maxValues, and refused one past it`, () => {
    const property = fc.property(anyValue, (value) => {
      const bytes = codecs[encoding].encode(toWireValue(value, 64));
      codecs[encoding].decode(bytes, 64, countOf(value));
      assert.throws(() => codecs[encoding].decode(bytes, 64, countOf(value) - 1), /limits\.maxValues/);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
}

test('JSON counts the same wherever it is cut', () => {
  const property = fc.property(fc.jsonValue(), fc.nat(), (value, cut) => {
    const bytes = Buffer.from(JSON.stringify(value, null, 1));
    const counter = new JsonCounter();
    counter.add(bytes.subarray(0, cut % bytes.length));
    assert.equal(counter.add(bytes.subarray(cut % bytes.length)), countOf(value));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

const many = (item) => Array(5_000).fill(item);
const frame = (name, fields) => ({ kind: `client.capability.${name}`, invocationId: '1', ...fields });
const form = (fields) =>
  frame('interaction_request', { interactionId: '1', request: { message: '', fields } });
const field = { kind: 'string', name: 'a', label: 'A' };
const registration = (fields) =>
  check(registerFrameSchema, frame('register', { registrationId: '1', ...fields }));

const faulty = {
  'content blocks': () => parseProviderFrame(frame('result', { result: { content: many(0) } })),
  'fields with no name': () => parseProviderFrame(form(many({ ...field, name: '' }))),
  'fields of one name': () => parseProviderFrame(form(many(field))),
  options: () => parseProviderFrame(form([{ ...field, kind: 'single_select', options: many({}) }])),
  attachments: () =>
    parseProviderFrame(
      frame('result_start', { format: 'stream', attachments: many({ block: -1, byteLength: 0 }) }),
    ),
  offers: () => registration({ offers: many({ offerId: '', tools: [] }) }),
  services: () => registration({ services: many({ serviceId: '', version: '' }) }),
  'values of an answer': () => ({ error: checkAnswer([], { action: 'accept', values: { ...many(0) } }) }),
};
for (const [what, judge] of Object.entries(faulty)) {
  test(`only the first few of 5,000 faulty ${what} are described`, () => {
    const { length } = judge().error.issues;
    assert.ok(length > 0 && length <= 101, `${length} issues`);
  });
}

test('a small value still has all its faults listed', () => {
  assert.equal(
    parseProviderFrame(frame('result', { result: { content: [0, 0, 0] } })).error.issues.length,
    3,
  );
});
