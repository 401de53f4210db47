// The demo's provider: a program of its own, which the demo starts with the host's address in its environment.
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import { connectProvider, defineTool, toolResult } from 'capbroker/provider';
import { zipSync } from 'fflate';
import * as z from 'zod';

/** The archive is built in memory, and must stay under the host's `maxResultBytes`. */
const MOST_BYTES = 200 * 1024 * 1024;
const LOOSE_FILES = '.';

interface File {
  readonly path: string;
  readonly size: number;
}

/** The folder's files, grouped by the subfolder they are under. */
async function survey(folder: string): Promise<Map<string, File[]>> {
  const groups = new Map<string, File[]>();
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const full = join(entry.parentPath, entry.name);
    const steps = relative(folder, full).split(sep);
    const [first = LOOSE_FILES] = steps.slice(0, -1);
    const files = groups.get(first) ?? [];
    files.push({ path: steps.join('/'), size: (await stat(full)).size });
    groups.set(first, files);
  }
  return groups;
}

const archive = defineTool({
  name: 'archive',
  description: 'Zip the parts of a folder that the person picks',
  input: z.object({ folder: z.string() }),
  async run({ folder }, ctx) {
    const groups = await survey(folder);
    if (groups.size === 0) throw new Error(`${folder} has no files; name another folder`);
    const options = [...groups].map(([value, { length }]) => ({
      value,
      label: `${value === LOOSE_FILES ? 'the top level' : `${value}/`} (${length} files)`,
    }));
    const answer = await ctx.ask({
      message: `What should go in the archive of ${folder}?`,
      fields: [
        {
          kind: 'multi_select',
          name: 'parts',
          label: 'Files',
          options,
          default: [...groups.keys()],
          minItems: 1,
        },
        {
          kind: 'string',
          name: 'name',
          label: 'Name',
          default: `${basename(folder).slice(0, 60)}.zip`,
          minLength: 1,
          maxLength: 64,
        },
        { kind: 'boolean', name: 'compress', label: 'Compress it?', default: false },
      ],
    });
    if (answer.action !== 'accept') return 'Nothing was archived.';

    const { parts, name, compress } = answer.values;
    const files = [parts].flat().flatMap((part) => groups.get(String(part)) ?? []);
    if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES)
      throw new Error('that is over 200 MiB; pick fewer files');
    const contents: [string, Uint8Array][] = [];
    for (const { path } of files) {
      contents.push([path, await readFile(join(folder, path), { signal: ctx.signal })]);
      ctx.progress({ current: contents.length, total: files.length, message: path });
    }
    const data = zipSync(Object.fromEntries(contents), { level: compress ? 6 : 0 });
    return toolResult({
      content: [{ type: 'blob', data, mimeType: 'application/zip', name: String(name) }],
      structuredContent: { files: files.length },
    });
  },
});

const { CAPBROKER_URL: url, CAPBROKER_TOKEN: token } = process.env;
await connectProvider({ url, token, name: 'archiver', tools: [archive], reconnect: false });
