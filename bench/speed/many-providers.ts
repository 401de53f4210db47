// One process with many providers, each on a socket of its own.
import { connectProvider, defineTool } from 'capbroker';
import * as z from 'zod';
import { FORM } from './system.js';

const [, , url, token, prefix, count] = process.argv;
const tools = [
  defineTool({ name: 'echo', input: z.object({ value: z.number() }), run: ({ value }) => value }),
  defineTool({ name: 'ask', run: (_args, ctx) => ctx.ask(FORM) }),
];
for (let at = 0; at < Number(count); at++)
  await connectProvider({ url, token, name: `${prefix}${at}`, tools });
process.on('disconnect', () => process.exit());
process.send?.('ready');
