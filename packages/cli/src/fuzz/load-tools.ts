import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Tool } from 'capbroker/provider';
import type { OwnCode } from 'capbroker/testkit';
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

export type OwnModule = OwnCode & { readonly tools: readonly Tool[] };

/** Whether each is what it should be is for `fuzz` to say. */
const isExports = (value: unknown): value is OwnCode => isRecord(value);

const HOST_HOOKS = ['rules', 'policy', 'onInteraction', 'onPermission'];

/** Exports called `host` and `name` may have nothing to do with fuzzing. */
function hooksIn(loaded: unknown, warn: (message: string) => void): OwnCode {
  const fallback = isRecord(loaded) && !isTool(loaded.default) ? loaded.default : undefined;
  const places = [fallback, loaded].filter(isExports);
  const { beforeRun, afterRun, host, name }: OwnCode = Object.assign({}, ...places);
  for (const key of places.flatMap((place) => Object.keys(place)))
    if (/^(before|after)_?runs?$/i.test(key) && !/^(before|after)Run$/.test(key))
      warn(`its export "${key}" is not used. The hooks are beforeRun and afterRun.`);
  if (isRecord(host) && HOST_HOOKS.some((hook) => hook in host)) return { beforeRun, afterRun, host, name };
  if (isRecord(host)) warn(`its export "host" is not used, since it has none of ${HOST_HOOKS.join(', ')}.`);
  return { beforeRun, afterRun };
}

/** Each `copy` above 0 evaluates the module afresh, though not what it imports. */
export async function loadModule(path: string, copy = 0): Promise<OwnModule> {
  const advice = 'It should export its tools, and not call connectProvider as it loads.';
  if (!existsSync(path)) throw new UsageError(`There is no file ${path}.`);
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((_, reject) => {
    timer = setTimeout(
      () => reject(new Error(`it was still loading after ${LOADING_MS / 1000} s`)),
      LOADING_MS,
    );
  });
  const loaded: unknown = await Promise.race([
    import(`${pathToFileURL(resolve(path)).href}${copy > 0 ? `?copy=${copy}` : ''}`),
    late,
  ])
    .catch((error) => {
      const needsLoader = isRecord(error) && error.code === 'ERR_UNKNOWN_FILE_EXTENSION';
      throw new UsageError(
        `${path} cannot be loaded: ${messageOf(error)}. ${needsLoader ? 'For TypeScript, set NODE_OPTIONS=--import=tsx.' : advice}`,
      );
    })
    .finally(() => clearTimeout(timer));
  const tools = [...new Set(toolsIn(loaded, 4))];
  if (tools.length === 0) throw new UsageError(`${path} exports no tools. ${advice}`);
  const twin = tools.find(({ name }, at) => tools.findIndex((other) => other.name === name) < at);
  if (twin) throw new UsageError(`${path} exports two different tools named "${twin.name}".`);
  const warn = (message: string) => copy === 0 && process.stderr.write(`Warning: ${message}\n`);
  return { ...hooksIn(loaded, warn), tools };
}
