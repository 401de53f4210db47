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
    // Each is about 128 bytes of JSON.
    defineTool({
      name: 'rows',
      input,
      run: ({ bytes }) =>
        Array.from({ length: bytes / 128 }, (_, id) => ({ id, name: ''.padEnd(93, 'A name. '), ok: true })),
    }),
    defineTool({ name: 'text', input, run: ({ bytes }) => ''.padEnd(bytes, LINE) }),
  ],
});
