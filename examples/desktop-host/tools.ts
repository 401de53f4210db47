import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { defineTool } from 'capbroker/provider';
import * as z from 'zod';

const count = defineTool({
  name: 'count',
  description: 'Count the words of a text',
  input: z.object({ text: z.string() }),
  readOnly: true,
  run: ({ text }) => ({ words: text.match(/\S+/g)?.length ?? 0 }),
});

const save = defineTool({
  name: 'save',
  description: 'Save a note under a name that the person picks',
  input: z.object({ folder: z.string(), text: z.string() }),
  output: z.object({ path: z.string().nullable() }),
  async run({ folder, text }, ctx) {
    const name = z
      .string()
      .regex(/^[\w -]+$/)
      .meta({ title: 'Name' });
    const answer = await ctx.ask({ message: 'What should the note be called?', schema: z.object({ name }) });
    if (answer.action !== 'accept') return { path: null };
    const path = join(folder, `${answer.values.name}.txt`);
    await mkdir(folder, { recursive: true });
    await writeFile(path, text);
    return { path };
  },
});

export const tools = [count, save];
