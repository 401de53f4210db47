import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Validator } from '@cfworker/json-schema';
import * as z from 'zod';
import { consentParams } from '../../packages/mcp/src/outbound/asking.js';
import { hasExactNumbers } from '../../packages/ui/src/exact-numbers.js';
import { skeletonOf } from '../../packages/ui/src/inspector/skeleton.js';

test('a number is exact only if a double gives its digits back', () => {
  for (const number of ['0', '-0.0', '1.50', '0.1', '1E21', '100e-2', '9007199254740991', '"\\"1e400"'])
    assert.ok(hasExactNumbers(`[${number}]`), number);
  for (const number of ['9007199254740993', '9.007199254740993e15', '1e400', '1e-400', `0.${'1'.repeat(30)}`])
    assert.ok(!hasExactNumbers(`["\\\\", ${number}]`), number);
});

test('a skeleton is valid for its schema', () => {
  const tree = z.object({
    get next() {
      return tree.nullable();
    },
    get children() {
      return z.array(tree);
    },
  });
  const kinds = [
    z.enum(['a', 'b']),
    z.literal(4),
    z.null(),
    z.any(),
    z.boolean(),
    z.int().min(3).multipleOf(5),
    z.int().negative(),
    z.number().gt(0).lt(1),
    z.string().min(3).nullable(),
    z.email(),
    z.uuid(),
    z.iso.datetime(),
    z.array(z.object({ at: z.url() })).min(2),
    z.tuple([z.string(), z.int().positive()]),
    z.discriminatedUnion('is', [
      z.object({ is: z.literal('a'), n: z.int() }),
      z.object({ is: z.literal('b') }),
    ]),
    tree,
  ];
  const written = [
    { type: 'array', items: { enum: ['a', 'b'] }, minItems: 2, uniqueItems: true },
    { allOf: [{ type: 'object', required: ['a'] }, { properties: { a: { type: 'integer', minimum: 2 } } }] },
  ];
  for (const schema of [
    ...kinds.map((one) => z.toJSONSchema(z.object({ one }))),
    ...written.map((one) => ({ type: 'object', properties: { one }, required: ['one'] })),
  ])
    assert.deepEqual(
      new Validator(schema, '2020-12').validate(skeletonOf(schema)).errors,
      [],
      JSON.stringify(schema),
    );
});

test('a schema that asks for an endless value gets an empty skeleton', () => {
  assert.deepEqual(skeletonOf({ properties: { a: { $ref: '#' } }, required: ['a'] }), {});
});

test("an MCP client's consent has all of the arguments, and why it is asked", () => {
  const args = { text: `${'x'.repeat(9_000)}FINIS` };
  assert.match(
    consentParams({ provider: 'p', tool: 't', args, reason: 'p/*' }).message,
    /FINIS[\s\S]*every tool of the provider "p"$/,
  );
});
