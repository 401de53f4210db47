import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Tool } from 'capbroker/provider';
import { isRecord, messageOf } from '#protocol';
import { UsageError } from '../usage-error.js';

const isTool = (value: unknown): value is Tool =>
  isRecord(value) && typeof value.name === 'string' && typeof value.run === 'function';

/** Tools, lists of them, and objects such as `{ name, tools }` or a CommonJS module's exports. */
function toolsIn(value: unknown, depth: number): Tool[] {
  if (isTool(value)) return [value];
  if (depth === 0 || typeof value !== 'object' || value === null) return [];
  return Object.values(value).flatMap((inner) => toolsIn(inner, depth - 1));
}

/** How long a module may take to load. One that connects to a host as it loads would wait for ever. */
const LOADING_MS = 10_000;

export async function loadTools(path: string): Promise<Tool[]> {
  const advice = 'It should export its tools, and not call connectProvider as it loads.';
  if (!existsSync(path)) throw new UsageError(`There is no file ${path}.`);
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((_, reject) => {
    timer = setTimeout(
      () => reject(new Error(`it was still loading after ${LOADING_MS / 1000} s`)),
      LOADING_MS,
    );
  });
  const loaded: unknown = await Promise.race([import(pathToFileURL(resolve(path)).href), late])
    .catch((error) => {
      const needsLoader = isRecord(error) && error.code === 'ERR_UNKNOWN_FILE_EXTENSION';
      throw new UsageError(
        `${path} cannot be loaded: ${messageOf(error)}. ${needsLoader ? 'For TypeScript, set NODE_OPTIONS=--import=tsx.' : advice}`,
      );
    })
    .finally(() => clearTimeout(timer));
  const tools = [...new Set(toolsIn(loaded, 3))];
  if (tools.length === 0) throw new UsageError(`${path} exports no tools. ${advice}`);
  const twin = tools.find(({ name }, at) => tools.findIndex((other) => other.name === name) < at);
  if (twin) throw new UsageError(`${path} exports two different tools named "${twin.name}".`);
  return tools;
}
