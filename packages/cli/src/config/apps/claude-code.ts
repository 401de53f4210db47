import { isAbsolute, join, relative } from 'node:path';
import type { Node } from 'jsonc-parser';
import * as z from 'zod';
import { hasAny, membersOf, nodesAt } from '../document.js';
import { anyOf, type Restriction, type Settings } from '../restriction.js';
import { names, text } from '../settings.js';
import type { App, Place } from './app.js';
import { serverLists } from './server-lists.js';

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

const projectsOf = (root: Node) => nodesAt(root, 'projects').flatMap(membersOf);

/** The nearest project around the workspace. Home is often listed, and is not every folder's project. */
function projectIn(root: Node, { workspace, home }: Place) {
  const isAround = (folder: string) => {
    const way = relative(folder, workspace);
    return way === '' || (relative(folder, home) !== '' && !isAbsolute(way) && !/^\.\.($|[/\\])/.test(way));
  };
  const [nearest] = projectsOf(root)
    .filter(({ key }) => isAbsolute(key) && isAround(key))
    .sort((a, b) => b.key.length - a.key.length);
  return nearest && { label: `projects.${nearest.key}`, node: nearest.value };
}

/** Whether a rule such as `mcp__github` or `mcp__*__delete_*` is about a tool. One about arguments covers all its calls. */
function covering(rules: readonly string[]) {
  const plain = (name: string) => name.replace(/[^\w*-]/g, '_');
  const matches = anyOf(rules.map((rule) => plain(rule.trim().replace(/\(.*/s, ''))));
  return (server: string, tool: string) =>
    matches(plain(`mcp__${server}`)) || matches(plain(`mcp__${server}__${tool}`));
}

function permissions(settings: Settings): Restriction[] {
  const listed = (verdict: 'deny' | 'ask') =>
    settings.at(`permissions.${verdict}`, names).map(({ where, value }): Restriction => {
      const covers = covering(value);
      return { where, judge: (server, tool) => (covers(server, tool) ? verdict : undefined) };
    });
  settings.at('permissions', z.unknown());
  const mode = settings.at('permissions.defaultMode', text).at(-1);
  const lists = [...listed('deny'), ...listed('ask')];
  if (mode?.value !== 'dontAsk' && mode?.value !== 'plan') return lists;
  // A rule that allows counts only if it names its server, and says nothing of arguments.
  const allowing = settings.at('permissions.allow', names).flatMap(({ value }) => value);
  const isAllowed = covering(allowing.filter((rule) => /^mcp__[^*(]+?(__[^(]*)?$/.test(rule)));
  const otherwise = mode.value === 'plan' ? 'ask' : 'deny';
  return [...lists, { where: mode.where, judge: (...tool) => (isAllowed(...tool) ? undefined : otherwise) }];
}

/** Some tools move a server's whole entry under `disabledMcpServers`. */
const switchedOff = z.union(
  [names, z.record(z.string(), z.unknown()).transform(Object.keys)],
  'must be a list of names',
);

const PASSED_OVER = ['model', 'sandbox', 'allowedTools', 'enabledMcpServers'];

const shared = {
  projectIn,
  neighbours: (_file: string, { env, home, workspace, platform }: Place) => [
    join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
    join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
    join(workspace, '.claude', 'settings.json'),
    join(workspace, '.claude', 'settings.local.json'),
    join(MANAGED[platform] ?? '/etc/claude-code', 'managed-settings.json'),
  ],
  given: (own, { workspace }) => ({ CLAUDE_PROJECT_DIR: workspace, ...own }),
} satisfies Partial<App>;

/** Claude Code's `.mcp.json`. */
export const claudeProject: App = {
  ...shared,
  owns: (path) => /\/(\.mcp|managed-mcp|\.claude\/[^/]+)\.json$/.test(path),
  passedOver: PASSED_OVER,
  restrictions(settings, variables) {
    // This only spares a prompt, and naming the file to capbroker is consent to start what is in it.
    settings.at('enabledMcpjsonServers', z.unknown());
    return [
      ...settings
        .at(['disabledMcpServers', 'disabledMcpjsonServers'], switchedOff)
        .map(({ where, value }) => ({ where, stopsName: anyOf(value) })),
      ...serverLists(settings, variables, 'allowedMcpServers', 'deniedMcpServers'),
      ...permissions(settings),
    ];
  },
};

/** Claude Code's `~/.claude.json`: the user's servers, and each project's. */
export const claudeUser: App = {
  ...shared,
  owns: (path, root) =>
    path.endsWith('/.claude.json') ||
    projectsOf(root).some(({ value }) => hasAny(value, 'mcpServers', 'disabledMcpServers')),
  passedOver: [...PASSED_OVER, 'disabledMcpjsonServers'],
};
