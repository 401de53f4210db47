// Compiled, never run. Each expected error would vanish if a type decayed to `any`.
import { connectProvider, defineTool } from 'capbroker';
import { z } from 'zod';

const typed = defineTool({
  name: 'typed',
  input: z.object({ service: z.string(), copies: z.number().default(1), note: z.string().optional() }),
  async run(args, ctx) {
    args.service satisfies string;
    args.copies satisfies number;
    // @ts-expect-error: a string is not a number
    args.service satisfies number;
    // @ts-expect-error: it may be absent
    args.note satisfies string;
    // @ts-expect-error: the schema has no such member
    args.region;

    const answer = await ctx.ask({ message: 'Where?', schema: z.object({ target: z.enum(['a', 'b']) }) });
    // @ts-expect-error: only an accepted form has values
    answer.values;
    if (answer.action !== 'accept') return;
    answer.values.target satisfies 'a' | 'b';
    // @ts-expect-error: it may also be 'b'
    answer.values.target satisfies 'a';
    // @ts-expect-error: there is no such kind of field
    await ctx.ask({ message: 'Which?', fields: [{ kind: 'colour', name: 'c', label: 'C' }] });
  },
});

const plain = defineTool({
  name: 'plain',
  input: { type: 'object' },
  // @ts-expect-error: plain JSON Schema says nothing to the compiler
  run: (args) => args.service satisfies string,
});

await connectProvider({ name: 'p', tools: [typed, plain] });
