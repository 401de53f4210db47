import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { connectProvider, defineTool } from 'capbroker/provider';
import * as z from 'zod';

const readFile = defineTool({
  name: 'read_file',
  description: 'Stream a file, once the person has agreed',
  input: z.object({ path: z.string() }),
  async run({ path }, ctx) {
    const answer = await ctx.ask({ message: `Read ${basename(path)}?` });
    return answer.action === 'accept' ? createReadStream(path) : 'Not read.';
  },
});

/** A provider in a child process. With no address given, it talks to its parent over standard input and output. */
export async function serveFiles(): Promise<void> {
  await connectProvider({ name: 'files', tools: [readFile] });
}
