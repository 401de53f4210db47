import { createHash } from 'node:crypto';
import type { MessagePort } from 'node:worker_threads';
import { connectProvider, defineTool } from 'capbroker/provider';
import * as z from 'zod';

const sha256 = defineTool({
  name: 'sha256',
  description: 'Hash text, off the main thread',
  input: z.object({ text: z.string() }),
  readOnly: true,
  run: ({ text }) => ({ hex: createHash('sha256').update(text).digest('hex') }),
});

/** A provider in a worker thread. A renderer window would do the same with the port it is sent. */
export async function serveHasher(port: MessagePort): Promise<void> {
  await connectProvider({ port, name: 'hasher', tools: [sha256] });
}
