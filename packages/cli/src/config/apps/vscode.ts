import { dirname, join } from 'node:path';
import * as z from 'zod';
import { hasAny } from '../document.js';
import { flag } from '../settings.js';
import { namesIn } from '../sources.js';
import { type App, settingsFolder } from './app.js';
import { allowing, denying, serverLists } from './server-lists.js';

/** The same setting, in settings.json, a workspace file and a dev container. */
const anywhere = (key: string) => [key, `settings.${key}`, `customizations.vscode.settings.${key}`];

const accessSchema = z.enum(['all', 'registry', 'none'], 'must be "all", "registry" or "none"');

function workspaceFilesIn(folder: string): string[] {
  // A folder above the project may be closed to listing, and the editor does not look there either.
  return namesIn(folder, '.code-workspace') ?? [];
}

const OWN_FILES = ['settings.json', 'mcp.json'];

export const vscode: App = {
  owns: (path, root) =>
    /\/(\.vscode|\.devcontainer|user(\/profiles\/[^/]+)?)\/[^/]+$|\.code-workspace$/.test(path) ||
    hasAny(root, 'inputs', 'mcp.servers', 'settings.mcp', 'customizations.vscode') ||
    (path.endsWith('/mcp.json') && hasAny(root, 'servers')),
  neighbours: (file, place) => [
    ...[
      join(settingsFolder(place), 'Code', 'User'),
      ...(/User(.profiles.[^/\\]+)?$/.test(dirname(file)) ? [dirname(file)] : []),
      join(place.workspace, '.vscode'),
    ].flatMap((folder) => OWN_FILES.map((name) => join(folder, name))),
    ...[...workspaceFilesIn(place.workspace), '.devcontainer.json', '.devcontainer/devcontainer.json'].map(
      (name) => join(place.workspace, name),
    ),
  ],
  passedOver: ['sandbox', 'mcp.sandbox'],
  sandboxRules: ['sandbox', ...anywhere('mcp.sandbox'), 'customizations.vscode.mcp.sandbox'],
  restrictions: (settings, variables) => [
    ...[
      ...settings.at(anywhere('chat.mcp.enabled'), flag).filter(({ value }) => !value),
      // Nothing in a file shows that a server came from the registry.
      ...settings.at(anywhere('chat.mcp.access'), accessSchema).filter(({ value }) => value !== 'all'),
    ].map(({ where }) => ({ where, stopsName: () => true })),
    ...serverLists(settings, variables, anywhere('chat.mcp.deniedServers')).map(denying),
    ...serverLists(settings, variables, anywhere('chat.mcp.allowedServers')).map(allowing),
  ],
  // An entry's PATH goes after the editor's, not in its place.
  given(own, { env, platform }) {
    const joined = (name: string, value: string | undefined) =>
      name.toUpperCase() === 'PATH' && value !== undefined && env[name]
        ? `${env[name]}${platform === 'win32' ? ';' : ':'}${value}`
        : value;
    return Object.fromEntries(Object.entries(own).map(([name, value]) => [name, joined(name, value)]));
  },
};
