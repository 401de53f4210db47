import { isAbsolute, join, relative } from 'node:path';
import type { Node } from 'jsonc-parser';
import * as z from 'zod';
import { hasAny, membersOf, nodesAt } from '../document.js';
import { anyOf, anyQualified } from '../names.js';
import type { Restriction, Settings } from '../restriction.js';
import { flag, names, text } from '../settings.js';
import type { Variables } from '../variables.js';
import type { App, Place } from './app.js';
import { allowing, denying, serverLists } from './server-lists.js';

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

const projectsOf = (root: Node) => nodesAt(root, 'projects').flatMap(membersOf);

/** The nearest project around the workspace. Home is often listed, and is not every folder's project. */
function projectsIn(root: Node, { workspace, home }: Place) {
  const isAround = (folder: string) => {
    const way = relative(folder, workspace);
    return way === '' || (relative(folder, home) !== '' && !isAbsolute(way) && !/^\.\.($|[/\\])/.test(way));
  };
  const around = projectsOf(root)
    .filter(({ key }) => isAbsolute(key) && isAround(key))
    .sort((a, b) => b.key.length - a.key.length);
  return around
    .filter(({ key }) => key === around[0]?.key)
    .map(({ key, value }) => ({ label: `projects.${key}`, node: value }));
}

/** Whether a rule such as `mcp__github` or `mcp__*__delete_*` is about a tool. One about arguments covers all its calls. */
function covering(rules: readonly string[]) {
  const plain = (name: string) => name.replace(/[^\w*-]/g, '_');
  const matches = anyOf(rules.map((rule) => plain(rule.trim().replace(/\(.*/s, ''))));
  return (server: string, tool: string) =>
    matches(plain(`mcp__${server}`)) || matches(plain(`mcp__${server}__${tool}`));
}

/** Where an administrator has said that only the list in that same file may allow anything. */
const locks = (settings: Settings, key: string) => settings.at(key, flag).filter(({ value }) => value);

function servers(settings: Settings, variables: Variables): Restriction[] {
  const lists = serverLists(settings, variables, 'allowedMcpServers');
  const [first] = lists;
  return [
    ...serverLists(settings, variables, 'deniedMcpServers').map(denying),
    ...locks(settings, 'allowManagedMcpServersOnly').map(({ where, scope }) =>
      allowing({ where, value: lists.flatMap((list) => (list.scope === scope ? list.value : [])) }),
    ),
    ...(first ? [allowing({ where: first.where, value: lists.flatMap(({ value }) => value) })] : []),
  ];
}

function permissions(settings: Settings): Restriction[] {
  const listed = (verdict: 'deny' | 'ask') =>
    settings.at(`permissions.${verdict}`, settings.names).map(({ where, value }): Restriction => {
      const tests = [covering(value), anyQualified(value.filter((rule) => !rule.includes('(')))];
      return { where, judge: (...tool) => (tests.some((covers) => covers(...tool)) ? verdict : undefined) };
    });
  settings.accept('permissions');
  const mode = settings.at('permissions.defaultMode', text).at(-1);
  const lists = [...listed('deny'), ...listed('ask')];
  if (mode?.value !== 'dontAsk' && mode?.value !== 'plan') return lists;
  // A rule that allows counts only if it names its server, and says nothing of arguments.
  const locked = locks(settings, 'allowManagedPermissionRulesOnly');
  const allowed = settings
    .at('permissions.allow', names)
    .flatMap(({ scope, value }) => (locked.every((lock) => lock.scope === scope) ? value : []));
  const isAllowed = covering(allowed.filter((rule) => /^mcp__[^*(]+?(__[^(]*)?$/.test(rule)));
  const otherwise = mode.value === 'plan' ? 'ask' : 'deny';
  return [...lists, { where: mode.where, judge: (...tool) => (isAllowed(...tool) ? undefined : otherwise) }];
}

/** Some tools move a server's whole entry under `disabledMcpServers`. */
const switchedOff = ({ names }: Settings) =>
  z.union([names, z.record(z.string(), z.unknown()).transform(Object.keys)], 'must be a list of names');

const PASSED_OVER = ['model', 'sandbox', 'allowedTools', 'enabledMcpServers'];

const shared = {
  projectsIn,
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
    settings.accept('enabledMcpjsonServers');
    return [
      ...settings
        .at(['disabledMcpServers', 'disabledMcpjsonServers'], switchedOff(settings))
        .map(({ where, value }) => ({ where, stopsName: anyOf(value) })),
      ...servers(settings, variables),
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
