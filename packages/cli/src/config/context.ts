// What a config file is read against: its app, its project, and that app's other files.
import { stat } from 'node:fs/promises';
import { basename, dirname, relative } from 'node:path';
import { parseEnv } from 'node:util';
import type { Node } from 'jsonc-parser';
import type { App, Place } from './apps/app.js';
import { APPS, appOf } from './apps/index.js';
import { misplacedConfinement } from './confinement.js';
import { type ConfigDocument, nodesAt } from './document.js';
import { filling } from './names.js';
import { restrictionsOfEntries } from './other-entries.js';
import type { Dialect } from './program.js';
import { type Restriction, Settings } from './restriction.js';
import { sharedRulesOf } from './sandbox.js';
import { projectOf, scopesAround } from './scopes.js';
import { inputDefaults, type Section, sectionsOf } from './sections.js';
import { readText, readTextNow } from './text.js';

/** What a config is read against. */
export type Around = Omit<Place, 'workspace'> & { readonly cwd: string };

const APP_FOLDER = /^\.(vscode|cursor|devcontainer|gemini|zed|codex|claude)$/;
const USER_FILE =
  /\/(User(\/profiles\/[^/]+)?\/[^/]+|[zZ]ed\/settings\.json|(\.config|Roaming)\/[zZ]ed\/[^/]+|\.claude\.json|\.codeium\/.*mcp_config\.json)$/;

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
): Promise<{ dialect: Dialect; sections: Section[]; restrictions: () => Restriction[]; files: string[] }> {
  // It grows as variables are filled in.
  const files = [file];
  const app = appOf(file, root);
  const place = { ...around, workspace: await workspaceOf(file, around) };
  const variables = {
    ...place,
    env: await envOf(app, place),
    inputs: inputDefaults(root),
    readFile(path: string) {
      files.push(path);
      return readTextNow(path);
    },
  };
  const fill = filling(variables, app.syntax);
  const [own, ...others] = await scopesAround(app, file, document, place, around.cwd);
  const read = (scopes: typeof own) => new Settings(scopes, app.passedOver ?? [], fill);
  const settings = read(own);
  // Each folder's settings are weighed apart, so that what one allows cannot undo what another forbids.
  const everywhere = [settings, ...others.map(read)];
  const project = await projectOf(app, document, place);
  const local = nodesAt(project?.node, 'mcpServers').map(
    (node): Section => ({ kind: 'mcp', label: `${project?.label}.mcpServers`, node, overrides: true }),
  );
  return {
    dialect: {
      app,
      variables,
      inherited: everywhere
        .map((each) => app.inherited?.(each, place))
        .reduce((kept, names) => kept?.filter((name) => names?.includes(name))),
      sandboxRules: sharedRulesOf(document, app.sandboxRules),
      defaults: app.defaults?.(settings),
    },
    files,
    sections: [...sectionsOf(root), ...local],
    restrictions: () =>
      everywhere.flatMap((each) => {
        const ofSettings = [
          ...APPS.flatMap((any) => any.restrictions?.(each, variables) ?? []),
          ...misplacedConfinement(each, app.ownSandbox),
        ];
        each.refuseUnread();
        const elsewhere = each.scopes.filter((scope) => scope.document !== document);
        return [...ofSettings, ...elsewhere.flatMap((scope) => restrictionsOfEntries(scope, fill))];
      }),
  };
}
