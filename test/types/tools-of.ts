// Compiled, never run. `same` fails for `any` too.
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { connectProvider, createHost, defineTool, type Tool, type ToolResult, toolResult } from 'capbroker';
import * as v from 'valibot';
import { z } from 'zod';

type Same<One, Other> =
  (<T>() => T extends One ? 1 : 2) extends <T>() => T extends Other ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): {
  is<Expected>(...mismatch: Same<Actual, Expected> extends true ? [] : [Actual]): void;
};
declare const parsed: unknown;
declare const failing: boolean;

const output = z.object({
  sum: z.number(),
  sign: z.enum(['+', '-']),
  notes: z.array(z.string()).default([]),
});
const sum = defineTool({
  name: 'sum',
  input: z.object({ a: z.number(), b: z.number().default(0) }),
  output,
  run: ({ a, b }) => ({ sum: a + b, sign: '+' }),
});
const tools = [
  sum,
  defineTool({ name: 'slow', output, run: async (_args, _ctx) => ({ sum: 1, sign: '-' }) }),
  defineTool({ name: 'stat', run: async () => ({ size: 1, at: new Date(), data: Buffer.alloc(1) }) }),
  defineTool({ name: 'say', input: z.object({ text: z.string().optional() }), run: () => 'said' }),
  defineTool({ name: 'quiet', run() {} }),
  defineTool({ name: 'whole', run: () => toolResult({ content: [], structuredContent: { n: 1 } }) }),
  defineTool({
    name: 'fallible',
    output,
    async run() {
      if (failing) return toolResult({ isError: true });
      return toolResult({ structuredContent: { sum: 1, sign: '+' } });
    },
  }),
  defineTool({ name: 'opaque', output, run: () => parsed }),
  defineTool({ name: 'loose', input: { type: 'object' }, run: (): ToolResult => toolResult({}) }),
  defineTool({
    name: 'get-length',
    input: toStandardJsonSchema(
      v.object({
        text: v.pipe(
          v.string(),
          v.transform((text) => text.length),
        ),
      }),
    ),
    run: ({ text }) => ({ length: text }),
  }),
];
const host = createHost();
await connectProvider({ host, name: 'calc', tools });
const calc = host.toolsOf<typeof tools>('calc');

type Sum = { sum: number; sign: '+' | '-'; notes: string[] };
typeOf((await calc.sum({ a: 1 }, { signal: AbortSignal.abort() })).structuredContent).is<Sum>();
typeOf((await calc.slow()).structuredContent).is<Sum>();
typeOf((await calc.stat()).structuredContent).is<{ size: number; at: string; data: Uint8Array }>();
typeOf((await calc.say()).structuredContent).is<undefined>();
typeOf((await calc.quiet()).structuredContent).is<undefined>();
typeOf((await calc.whole()).structuredContent).is<{ n: number }>();
typeOf((await calc.fallible()).structuredContent).is<Sum | undefined>();
typeOf((await calc.opaque()).structuredContent).is<Sum>();
typeOf((await calc.loose({ any: 1 })).structuredContent).is<unknown>();
typeOf((await calc['get-length']({ text: 'abc' })).structuredContent).is<{ length: number }>();
typeOf((await host.toolsOf('other').anything?.({ any: 1 }))?.structuredContent).is<unknown>();

// @ts-expect-error: there is no such tool
calc.summ({ a: 1 });
// @ts-expect-error: a string is not a number
calc.sum({ a: '1' });
// @ts-expect-error: the schema has no such member
calc.sum({ a: 1, c: 2 });
// @ts-expect-error: a is required
calc.sum();
// @ts-expect-error: the caller gives what the schema takes, not what it makes of that
calc['get-length']({ text: 3 });

defineTool({
  name: 'wrong',
  output,
  // @ts-expect-error: sum is a number
  run: () => ({ sum: 'three', sign: '+' }),
});
defineTool({
  name: 'wrong',
  input: z.object({ a: z.number() }),
  output,
  // @ts-expect-error: sign is missing
  async run({ a }) {
    return { sum: a };
  },
});
defineTool({
  name: 'wrong',
  output,
  // @ts-expect-error: there is no such sign
  run: (_args) => toolResult({ structuredContent: { sum: 1, sign: '*' } }),
});
defineTool({
  name: 'wrong',
  output,
  // @ts-expect-error: text is not structured content
  run: () => 'three',
});
defineTool({
  name: 'wrong',
  output,
  // @ts-expect-error: it returns nothing
  async run() {},
});

// What a schema takes is enough, however it was declared.
declare const notes: readonly string[];
defineTool({ name: 'fits', output, run: () => ({ sum: 1, sign: '+', notes, extra: true }) });
defineTool({ name: 'fits', output, run: (_args) => ({ sum: parsed, sign: String(parsed) }) });
defineTool({ name: 'fits', output, run: () => toolResult({ isError: true, structuredContent: { why: 1 } }) });
defineTool({
  name: 'fits',
  output: z.object({ on: z.literal(true), n: z.literal(1).nullable() }),
  run: () => ({ on: true, n: failing ? null : 1 }),
});
defineTool({ name: 'fits', output, run: () => Promise.reject(new Error('never')) });
defineTool({ name: 'fits', output, run: async () => toolResult({ structuredContent: parsed }) });
defineTool({ name: 'fits', output: { type: 'object' }, run: () => 'anything' });
defineTool<typeof output>({ name: 'explicit', input: output, output, run: ({ sum }) => sum }) satisfies Tool;

// Tools that are built from other tools, or from schemas that are not yet known.
declare const other: Tool;
defineTool(other);
defineTool({ ...sum, name: 'again' });
export const over = <Schema extends z.ZodObject>(input: Schema) =>
  defineTool({ name: 'in', input, run: (args) => args });
export const constant = <Value>(value: Value) => defineTool({ name: 'constant', run: async () => value });
type Tree = { leaf: boolean; children: Tree[] };
type Json = string | number | null | Json[] | { [key: string]: Json };
declare const [tree, json]: [Tree, Json];
declare const treeSchema: z.ZodType<Tree, Tree>;
const deep = [
  defineTool({ name: 'tree', output: treeSchema, run: () => tree }),
  defineTool({ name: 'json', output: z.object({ json: z.json() }), run: () => ({ json }) }),
  defineTool({ name: 'plain', run: () => ({ json }) }),
];
(await host.toolsOf<typeof deep>('deep').tree()).structuredContent satisfies Tree;
(await host.toolsOf<typeof deep>('deep').plain()).structuredContent.json satisfies Json;
(await host.toolsOf<typeof deep>('deep').json()).structuredContent.json satisfies unknown;

// Types that are wider than the schema's, and contradict nothing.
declare const [record, anObject, numbers]: [Record<string, unknown>, object, number[]];
defineTool({ name: 'fits', output, run: () => record });
defineTool({ name: 'fits', output, run: () => anObject });
defineTool({ name: 'fits', output, run: () => Object.fromEntries([['sum', 1]]) });
defineTool({
  name: 'fits',
  output: z.object({ at: z.tuple([z.number(), z.number()]) }),
  run: () => ({ at: numbers }),
});
// @ts-expect-error: it is known to be empty
defineTool({ name: 'wrong', output, run: () => ({}) });

class Point {
  x = 1;
  move() {}
}
const classy = [defineTool({ name: 'point', run: () => new Point() })];
typeOf((await host.toolsOf<typeof classy>('classy').point()).structuredContent).is<{ x: number }>();
