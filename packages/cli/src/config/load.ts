import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Node } from 'jsonc-parser';
import type * as z from 'zod';
import { secretRulesSchema } from '#host';
import { messageOf } from '#protocol';
import { UsageError } from '../usage-error.js';
import type { App } from './apps/app.js';
import { PLAIN } from './apps/index.js';
import { clientsSchema } from './clients.js';
import { type Around, contextOf } from './context.js';
import { type ConfigDocument, check, hasAny, membersOf, nodesAt } from './document.js';
import { readEntries } from './entries.js';
import { openDocument } from './open.js';
import { isEntry } from './sections.js';
import { modelSchema, rulesSchema, timeoutsSchema } from './settings.js';
import type { Config } from './types.js';
import { readUsers } from './users.js';
import { expand, fromHome, type Variables } from './variables.js';

export type { Config } from './types.js';

/** What a config is read against. Default: this process's own. */
type Surroundings = Partial<Around>;

/** The config of a command that was given none. */
export const NO_CONFIG: Config = {
  entries: [],
  rules: [],
  timeouts: {},
  users: [],
  problems: [],
  warnings: [],
};

/** Rules under one of these would be passed over, and everything that they deny would run. */
const MISTAKEN_FOR_RULES = /^(rules?|permissions?|permission_?rules|policy)$/i;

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

/** Claude Code's `permissions`, whose rules name an MCP tool as `mcp__…` and one of its own with a capital. */
const isClaudes = (node: Node) =>
  node.type === 'object' &&
  membersOf(node).every(({ key, value }) =>
    /^(allow|ask|deny)$/.test(key)
      ? (value.children ?? []).every((rule) => /^(mcp__|[A-Z*])/.test(rule.value))
      : /^(defaultMode|additionalDirectories|disable\w+Mode)$/.test(key),
  );

function refuseMisplacedRules(document: ConfigDocument, passedOver: readonly string[]): void {
  for (const { key, value } of membersOf(document.root)) {
    if (key === 'rules' || passedOver.includes(key) || (key === 'permissions' && isClaudes(value))) continue;
    if (MISTAKEN_FOR_RULES.test(key))
      throw new UsageError(`${document.locate(value)}: ${key}: permission rules go in a list named "rules".`);
  }
}

/** In another app's file, a plain value under such a key is that app's, since ours are lists and objects. */
function refuseMisspeltSettings(document: ConfigDocument, app: App): void {
  for (const { key, value } of membersOf(document.root)) {
    const meant = ['secrets', 'users', 'clients'].find((name) =>
      [name, name.slice(0, -1)].includes(key.toLowerCase()),
    );
    const isTheApps = app !== PLAIN && !value.children;
    if (meant && meant !== key && !isTheApps && !isEntry(value))
      throw new UsageError(`${document.locate(value)}: ${key}: would have no effect; write "${meant}".`);
  }
}

/**
 * Reads a config of capbroker's own, or of another app as that app would. A broken entry or model is left out
 * and told in `problems`. Bad syntax, rules, restrictions or timeouts reject, with a `UsageError` that gives the line.
 */
export async function loadConfig(path: string, surroundings: Surroundings = {}): Promise<Config> {
  const {
    env = process.env,
    home = homedir(),
    cwd = process.cwd(),
    platform = process.platform,
  } = surroundings;
  // An app that starts this command has no shell to expand a tilde.
  const file = resolve(cwd, fromHome(path, home));
  const document = await openDocument(file, path);
  const { root } = document;
  if (!root || (root.type === 'object' && membersOf(root).length === 0))
    return {
      ...NO_CONFIG,
      isBlank: true,
      files: [file],
      warnings: [`${path} is empty, so there is nothing to start.`],
    };
  const { dialect, sections, restrictions, files } = await contextOf(file, document, root, {
    env,
    home,
    cwd,
    platform,
  });
  const { app, variables } = dialect;
  const { passedOver = [] } = app;
  refuseMisplacedRules(document, passedOver);
  refuseMisspeltSettings(document, app);
  const hasModel = hasAny(root, passedOver.includes('model') ? 'model.baseURL' : 'model');
  const isSettingsAlone =
    sections.length === 0 && (hasModel || hasAny(root, 'rules', 'timeouts', 'users', 'secrets', 'clients'));
  if (sections.length === 0 && !isSettingsAlone && (app === PLAIN || root.type !== 'object'))
    throw new UsageError(
      `${document.locate(root)}: there is no "mcpServers", "servers" or "providers" here, so the config is empty.`,
    );

  const rules = readSetting(document, 'rules', rulesSchema, variables) ?? [];
  const timeouts = readSetting(document, 'timeouts', timeoutsSchema, variables) ?? {};
  const { entries, problems, warnings, count } = await readEntries(
    document,
    sections,
    dialect,
    restrictions(),
    timeouts.timeoutMs,
  );
  const why =
    count > 0
      ? `${path}: every entry is switched off`
      : `${path} is empty: it has no servers${app.projectsIn ? ` for ${variables.workspace}` : ''}`;
  const isEmpty = entries.length + problems.length === 0 && !isSettingsAlone;
  // In a file that is only a list of servers, each of these keys would be one of them.
  const isBare = sections[0]?.node === root;
  const users = isBare ? [] : readUsers(document, variables);
  const config = {
    files,
    entries,
    rules,
    rulePlaces: nodesAt(root, 'rules')[0]?.children?.map((rule) => document.locate(rule)),
    timeouts,
    secrets: isBare ? [] : readSetting(document, 'secrets', secretRulesSchema, variables),
    users,
    clients: isBare ? [] : readSetting(document, 'clients', clientsSchema(users), variables),
    problems,
    warnings: [...warnings, ...(isEmpty ? [`${why}, so there is nothing to start.`] : [])],
  };
  try {
    return hasModel ? { ...config, model: readSetting(document, 'model', modelSchema, variables) } : config;
  } catch (error) {
    return { ...config, problems: [...problems, `${messageOf(error)} No model is used.`] };
  }
}
