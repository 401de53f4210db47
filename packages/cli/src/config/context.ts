// What a config file is read against: its app, its project, and that app's other files.
import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, relative } from 'node:path';
import { parseEnv } from 'node:util';
import type { Node } from 'jsonc-parser';
import type { App, Place } from './apps/app.js';
import { APPS, appOf } from './apps/index.js';
import { type ConfigDocument, nodesAt } from './document.js';
import { openExisting } from './open.js';
import type { Dialect } from './program.js';
import { type Restriction, type Scope, Settings } from './restriction.js';
import { inputDefaults, type Section, sectionsOf } from './sections.js';
import { readText, readTextNow } from './text.js';

/** What a config is read against. */
export type Around = Omit<Place, 'workspace'> & { readonly cwd: string };

const APP_FOLDER = /^\.(vscode|cursor|devcontainer|gemini|zed|codex|claude)$/;
const USER_FILE =
  /\/(User(\/profiles\/[^/]+)?\/[^/]+|[zZ]ed\/settings\.json|\.claude\.json|\.codeium\/.*mcp_config\.json)$/;

/** The project that a file belongs to. An app's file for the user, or a pipe, belongs to the one at hand. */
async function workspaceOf(file: string, { home, cwd }: Around): Promise<string> {
  const folder = dirname(file);
  const isInApps = APP_FOLDER.test(basename(folder));
  const isUsers =
    (isInApps && relative(home, dirname(folder)) === '') || USER_FILE.test(file.replaceAll('\\', '/'));
  if (isUsers || !(await stat(file)).isFile()) return cwd;
  return isInApps ? dirname(folder) : folder;
}

async function envOf(app: App, place: Place): Promise<Place['env']> {
  for (const file of app.envFiles?.(place) ?? []) {
    const text = await readText(file).catch(() => undefined);
    if (text !== undefined) return { ...parseEnv(text), ...place.env };
  }
  return place.env;
}

export async function contextOf(
  file: string,
  document: ConfigDocument,
  root: Node,
  around: Around,
): Promise<{ dialect: Dialect; sections: Section[]; restrictions: () => Restriction[] }> {
  const app = appOf(file, root);
  const place = { ...around, workspace: await workspaceOf(file, around) };
  // An app may know the project by the path that a link leads to.
  const real = { ...place, workspace: await realpath(place.workspace).catch(() => place.workspace) };
  const projectIn = (node: Node) => app.projectIn?.(node, place) ?? app.projectIn?.(node, real);
  const scopesOf = (each: ConfigDocument): Scope[] =>
    [each.root, each.root && projectIn(each.root)?.node].flatMap((node) =>
      node ? [{ document: each, node }] : [],
    );

  const files = [...new Set(app.neighbours?.(file, place))];
  const at = files.includes(file) ? files.indexOf(file) : files.length;
  const [before, after] = await Promise.all([
    openExisting(files.slice(0, at)),
    openExisting(files.slice(at + 1)),
  ]);
  const settings = new Settings([...before, document, ...after].flatMap(scopesOf), app.passedOver ?? []);

  const variables = {
    ...place,
    env: await envOf(app, place),
    inputs: inputDefaults(root),
    readFile: readTextNow,
  };
  const project = projectIn(root);
  const local = nodesAt(project?.node, 'mcpServers').map(
    (node): Section => ({ kind: 'mcp', label: `${project?.label}.mcpServers`, node, overrides: true }),
  );
  return {
    dialect: {
      app,
      variables,
      inherited: app.inherited?.(settings, place),
      defaults: app.defaults?.(settings),
    },
    sections: [...sectionsOf(root), ...local],
    restrictions() {
      const all = APPS.flatMap((each) => each.restrictions?.(settings, variables) ?? []);
      settings.refuseUnread();
      return all;
    },
  };
}
