import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import type * as z from 'zod';
import { messageOf } from '#protocol';
import { UsageError } from '../usage-error.js';
import { ConfigDocument, check, membersOf } from './document.js';
import { readEntries } from './entries.js';
import { inputDefaults, nodesAt, sectionsOf } from './sections.js';
import { modelSchema, rulesSchema, timeoutsSchema } from './settings.js';
import { readText } from './text.js';
import type { Config } from './types.js';
import { expand, type Variables } from './variables.js';

export type { Config } from './types.js';

/** What a config is read against. Default: this process's own. */
export interface Surroundings {
  readonly env?: Variables['env'];
  readonly home?: string;
  readonly cwd?: string;
}

/** The config of a command that was given none. */
export const NO_CONFIG: Config = { entries: [], rules: [], timeouts: {}, problems: [], warnings: [] };

const SETTINGS = ['rules', 'timeouts', 'model'];
/** Rules under one of these would be passed over, and everything that they deny would run. */
const MISTAKEN_FOR_RULES = /^(rules?|permissions?|permission_?rules|policy)$/i;

/** The project that a file belongs to. An editor's own file, or a pipe, belongs to the one at hand. */
async function workspaceOf(file: string, home: string, cwd: string): Promise<string> {
  const folder = dirname(file);
  const isOwn = folder === resolve(home, '.cursor') || basename(folder) === 'User';
  if (isOwn || !(await stat(file)).isFile()) return cwd;
  return /^\.(vscode|cursor|devcontainer)$/.test(basename(folder)) ? dirname(folder) : folder;
}

function readSetting<Value>(
  document: ConfigDocument,
  key: string,
  schema: z.ZodType<Value>,
  variables: Variables,
): Value | undefined {
  const [node, again] = nodesAt(document.root, key);
  if (again) throw new UsageError(`${document.locate(again)}: ${key}: is given twice; merge the two.`);
  if (!node) return undefined;
  try {
    return check(schema, expand(document.read(node), variables));
  } catch (error) {
    throw new UsageError(`${document.describe(node, key, error)}.`);
  }
}

function refuseMisplacedRules(document: ConfigDocument): void {
  for (const { key, value } of membersOf(document.root)) {
    if (key !== 'rules' && MISTAKEN_FOR_RULES.test(key))
      throw new UsageError(`${document.locate(value)}: ${key}: permission rules go in a list named "rules".`);
  }
}

/**
 * Reads a config of Claude Desktop, Cursor, VS Code or capbroker's own. A broken entry or model is left out
 * and told in `problems`. Bad syntax, rules or timeouts reject, with a `UsageError` that gives the line.
 */
export async function loadConfig(path: string, surroundings: Surroundings = {}): Promise<Config> {
  const { env = process.env, home = homedir(), cwd = process.cwd() } = surroundings;
  // An app that starts this command has no shell to expand a tilde.
  const file = resolve(
    cwd,
    path.replace(/^~(?=[/\\])/, () => home),
  );
  const text = await readText(file).catch((error) => {
    throw new UsageError(`The config ${path} cannot be read: ${messageOf(error)}.`);
  });
  const document = new ConfigDocument(path, text);
  const { root } = document;
  if (!root || (root.type === 'object' && membersOf(root).length === 0))
    return { ...NO_CONFIG, warnings: [`${path} is empty, so there is nothing to start.`] };
  refuseMisplacedRules(document);
  const sections = sectionsOf(root);
  if (sections.length === 0 && !membersOf(root).some(({ key }) => SETTINGS.includes(key)))
    throw new UsageError(
      `${document.locate(root)}: there is no "mcpServers", "servers" or "providers" here.`,
    );

  const variables = { env, home, workspace: await workspaceOf(file, home, cwd), inputs: inputDefaults(root) };
  const config = {
    rules: readSetting(document, 'rules', rulesSchema, variables) ?? [],
    timeouts: readSetting(document, 'timeouts', timeoutsSchema, variables) ?? {},
    ...(await readEntries(document, sections, variables)),
  };
  try {
    return { ...config, model: readSetting(document, 'model', modelSchema, variables) };
  } catch (error) {
    return { ...config, problems: [...config.problems, `${messageOf(error)} No model is used.`] };
  }
}
