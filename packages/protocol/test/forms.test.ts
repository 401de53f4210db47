import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as z from 'zod';
import {
  answerSchema,
  checkAnswer,
  checkTool,
  checkValue,
  describeIssues,
  fieldsFromJsonSchema,
  formRequestSchema,
  resolveLimits,
} from '#protocol';

const field = (kind, more) => ({ kind, name: 'f', label: 'f', required: false, ...more });
const options = [
  { value: 'a', label: 'A' },
  { value: 'b', label: 'B' },
];
const bare = options.map(({ value }) => ({ value, label: value }));
const titled = options.map(({ value, label }) => ({ const: value, title: label }));
const fieldFor = (f) => fieldsFromJsonSchema({ type: 'object', properties: { f }, required: ['f'] })[0];

test('a form that nobody could answer, or whose link is not a web page, is refused', () => {
  const flawed = [
    [field('string'), field('boolean')],
    [field('integer', { minimum: 1.2, maximum: 1.8 })],
    [field('single_select', { options: [] })],
    [field('single_select', { options, default: 'c' })],
    [field('multi_select', { options, minItems: 3 })],
    [field('string', { name: '__proto__' })],
  ];
  const accepts = (form) => formRequestSchema.safeParse({ message: 'm', ...form }).success;
  for (const fields of flawed) assert.equal(accepts({ fields }), false, JSON.stringify(fields));
  const url = 'https://example.com/a';
  assert.deepEqual(
    [{}, { url }, { url: 'javascript:void(0)' }, { url, fields: [field('string')] }].map(accepts),
    [true, true, false, false],
  );
});

test('each kind of field takes its own values and no others', () => {
  const cases = [
    [field('string', { maxLength: 1 }), '😀', 'ab', 1],
    [field('string', { format: 'email' }), 'a@example.com', 'a'],
    [field('string', { format: 'uri' }), 'urn:a:b', 'a b'],
    [field('string', { format: 'date' }), '2032-02-29', '2031-02-29'],
    [field('string', { format: 'date-time' }), '2031-01-01T00:00:00+02:00', '2031-01-01'],
    [field('number', { minimum: 0 }), 0.5, -1, Number.NaN, '1'],
    [field('integer'), 2, 2.5],
    [field('boolean'), false, 0],
    [field('single_select', { options }), 'a', 'A', ['a']],
    [field('multi_select', { options, minItems: 1 }), ['a', 'b'], [], ['a', 'a'], 'a'],
  ];
  for (const [one, good, ...bad] of cases) {
    assert.equal(checkValue(one, good), undefined);
    for (const value of bad) assert.match(checkValue(one, value), /^must/);
  }
});

test('an answer gets its defaults, and is faulted for missing and unknown values', () => {
  const fields = [
    field('integer', { name: 'n', default: 3 }),
    field('string', { name: 'constructor', required: true }),
  ];
  const { answer } = checkAnswer(fields, { action: 'accept', values: { n: null, constructor: 'x' } });
  assert.deepEqual(answerSchema.parse(answer), { action: 'accept', values: { n: 3, constructor: 'x' } });
  assert.equal(
    describeIssues(checkAnswer(fields, { action: 'accept', values: { z: 1 } }).issues),
    'constructor: is required; z: is not a field of this form',
  );
  assert.deepEqual(checkAnswer(fields, { action: 'decline', values: null }), {
    answer: { action: 'decline' },
  });
  for (const given of [undefined, 'yes', { action: 'ok' }]) assert.ok(checkAnswer([], given).issues);
});

test('a zod object becomes fields', () => {
  const cases = [
    [z.email().describe('Yours'), field('string', { required: true, format: 'email', description: 'Yours' })],
    [z.int().positive().default(2), field('integer', { minimum: 1, default: 2 })],
    [z.boolean().optional(), field('boolean')],
    [z.enum(['a', 'b']).nullable(), field('single_select', { options: bare })],
    [z.union([z.enum(['a']), z.literal('b')]).optional(), field('single_select', { options: bare })],
    [z.enum(['a', 'b']).meta({ id: 'Letter' }).optional(), field('single_select', { options: bare })],
    [
      z.array(z.enum(['a', 'b'])).min(1),
      field('multi_select', { required: true, options: bare, minItems: 1 }),
    ],
  ];
  for (const [f, expected] of cases)
    assert.deepEqual(fieldsFromJsonSchema(z.toJSONSchema(z.object({ f }), { io: 'input' })), [expected]);
});

test("every one of MCP's enum spellings becomes a select", () => {
  for (const one of [{ enum: ['a', 'b'], enumNames: ['A', 'B'] }, { oneOf: titled }, { anyOf: titled }]) {
    assert.deepEqual(
      fieldFor({ type: 'string', ...one }),
      field('single_select', { required: true, options }),
    );
    assert.deepEqual(
      fieldFor({ type: 'array', items: one }),
      field('multi_select', { required: true, options }),
    );
  }
});

test('a nullable field is optional and keeps its title and choices, however null is spelled', () => {
  const spellings = [
    { enum: ['a', null], enumNames: ['A'] },
    { oneOf: [titled[0], { type: 'null' }] },
    { oneOf: [titled[0], { const: null }] },
    { type: ['string', 'null'], anyOf: [titled[0], { type: 'null' }], default: null },
  ];
  for (const one of spellings)
    assert.deepEqual(
      fieldFor({ title: 'T', ...one }),
      field('single_select', { label: 'T', options: [options[0]] }),
    );
});

test('the tighter of two bounds holds', () => {
  assert.deepEqual(
    fieldFor({ type: 'integer', minimum: 5, exclusiveMinimum: 0, maximum: 20, exclusiveMaximum: 9 }),
    field('integer', { required: true, minimum: 5, maximum: 8 }),
  );
});

test('a schema with no properties is a confirmation, and a property that is no field is named', () => {
  assert.deepEqual(fieldsFromJsonSchema({ type: 'object', title: 'Sure?' }), []);
  for (const f of [{ type: 'object' }, { $ref: '#' }]) assert.throws(() => fieldFor(f), /cannot show "f"/);
});

test('a tool with a bad name or schema is refused with the reason', () => {
  assert.match(checkTool({ name: ' ', inputSchema: {} }).reason, /^name/);
  assert.match(
    checkTool({ name: 't', inputSchema: { properties: { a: { type: 'text' } } } }).reason,
    /properties\.a\.type/,
  );
});

test('limits take overrides, and refuse unknown names and unusable values', () => {
  assert.equal(resolveLimits({ maxDepth: undefined }).maxDepth, 64);
  assert.equal(resolveLimits({ maxResultBytes: Infinity }).maxResultBytes, Number.MAX_SAFE_INTEGER);
  for (const bad of [{ maxDeph: 9 }, { maxDepth: 1e6 }, { chunkBytes: 0 }, { heartbeatMs: '5' }])
    assert.throws(() => resolveLimits(bad), RangeError);
});
