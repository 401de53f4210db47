// The tools of the store benchmark, in a process of their own so that making a result is not counted against the host.
import { randomBytes } from 'node:crypto';
import { connectProvider, defineTool } from 'capbroker';
import * as z from 'zod';

const input = z.object({ bytes: z.int() });
const LINE = 'A line of a "log", as a tool might return it, with a tab\tand an end.\n';

await connectProvider({
  name: 'maker',
  tools: [
    defineTool({ name: 'blob', input, run: ({ bytes }) => randomBytes(bytes) }),
    defineTool({
      name: 'rows',
      input,
      run: ({ bytes }) =>
        Array.from({ length: bytes / 128 }, (_, id) => ({ id, name: ''.padEnd(110, LINE), ok: true })),
    }),
    defineTool({ name: 'text', input, run: ({ bytes }) => ''.padEnd(bytes, LINE) }),
  ],
});
