import { basename, join } from 'node:path';
import * as z from 'zod';
import { sandboxAround } from '../confinement.js';
import { Flaw, hasAny, membersOf, nodesAt } from '../document.js';
import { anyOf, anyQualified } from '../names.js';
import type { Restriction, Settings, Verdict } from '../restriction.js';
import { flag, names, text } from '../settings.js';
import { namesIn } from '../sources.js';
import { braces, fromEnv, notSet, type Syntax } from '../variables.js';
import type { App } from './app.js';
import { unredacted } from './gemini-environment.js';

const SYSTEM: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};

/** `$NAME` anywhere, and in `env` and `headers` also `\$` and Windows's `%NAME%`. Elsewhere an unset name is text. */
const syntax: Syntax = (written, variables, path) => {
  const isValue = path[0] === 'env' || path[0] === 'headers';
  return written.replace(
    /\\\$|\$?\$\{[^{}]*\}|\$([A-Za-z_]\w*)|%(\w+)%/g,
    (whole: string, ...[bare, windows]) => {
      if (whole === '\\$') return isValue ? '$' : whole;
      if (windows && !(isValue && variables.platform === 'win32')) return whole;
      const name = bare ?? windows;
      if (name === undefined) return braces(whole, variables, path);
      const value = fromEnv(name, variables);
      if (value === undefined && isValue) throw new Flaw(path, notSet(name));
      return value ?? whole;
    },
  );
};

const NO_SANDBOX = "capbroker cannot run a server in Gemini CLI's sandbox";

const plain = (name: string) => name.toLowerCase().trim();

function servers(settings: Settings): Restriction[] {
  const listed = (paths: string[], stops: boolean) =>
    settings.at(paths, settings.names).map(({ where, value }): Restriction => {
      const isListed = anyOf(value.map(plain));
      return { where, stopsName: (server) => isListed(plain(server)) === stops };
    });
  const switched = settings.scopes
    .filter(({ document }) => basename(document.file) === 'mcp-server-enablement.json')
    .flatMap(({ document, node }) =>
      membersOf(node)
        .filter(({ value }) => nodesAt(value, 'enabled').some((node) => node.value === false))
        .map(
          ({ key, value }): Restriction => ({
            where: `${document.locate(value)}: ${key}`,
            stopsName: (server) => plain(server) === plain(key),
          }),
        ),
    );
  return [
    ...listed(['mcp.allowed', 'allowMCPServers'], false),
    ...listed(['mcp.excluded', 'excludeMCPServers'], true),
    ...switched,
    ...settings.at('admin.mcp.enabled', flag).map(({ where, value }) => ({ where, stopsName: () => !value })),
    // The whole app runs in it, and so do the programs that it starts.
    ...sandboxAround(settings, 'tools.sandbox', NO_SANDBOX),
    ...settings.at(['policyPaths', 'adminPolicyPaths'], names).map(({ where, value }) => ({
      where,
      lacking: 'capbroker does not read those policies',
      stopsName: () => value.length > 0,
    })),
  ];
}

/** A tool goes by its own name, or by one with its server's in front. */
function naming(patterns: readonly string[]) {
  const bare = patterns.map((pattern) => pattern.replace(/\(.*/s, ''));
  const [matches, matchesInFull] = [anyOf(bare), anyQualified(bare)];
  return (server: string, tool: string) =>
    matchesInFull(server, tool) ||
    [tool, `${server}__${tool}`, `mcp_${server}_${tool}`].some(
      (name) => matches(name) || matches(name.replace(/[^\w.:-]/g, '_')),
    );
}

const policySchema = (settings: Settings) =>
  z.array(
    z.object({
      mcpName: settings.name.optional(),
      toolName: z.union([settings.name, settings.names]).default('*'),
      decision: text,
      modes: names.optional(),
    }),
  );

function tools(settings: Settings): Restriction[] {
  const listed = (paths: string[], verdict: Verdict) =>
    settings.at(paths, settings.names).map(({ where, value }): Restriction => {
      const isNamed = naming(value);
      return { where, judge: (...tool) => (isNamed(...tool) ? verdict : undefined) };
    });
  // A policy's priority and arguments are not weighed: if it could deny a call, the tool is denied.
  const policies = settings.at('rule', policySchema(settings)).flatMap(({ where, value }) =>
    value
      .filter(({ decision, modes }) => decision !== 'allow' && (!modes?.length || modes.includes('default')))
      .map(({ mcpName = '*', toolName, decision }): Restriction => {
        const [isServer, isNamed] = [anyOf([mcpName]), naming([toolName].flat())];
        const verdict = decision === 'ask_user' ? 'ask' : 'deny';
        return {
          where,
          judge: (server, tool) => (isServer(server) && isNamed(server, tool) ? verdict : undefined),
        };
      }),
  );
  return [
    ...listed(['tools.exclude', 'excludeTools'], 'deny'),
    ...listed(['tools.confirmationRequired'], 'ask'),
    ...policies,
  ];
}

function policiesIn(folder: string): string[] {
  // Opening the folder itself tells a missing one from one that may not be read.
  return namesIn(folder, '.toml')?.map((name) => join(folder, name)) ?? [folder];
}

export const gemini: App = {
  owns: (path, root) =>
    /\/(\.gemini|gemini-?cli)\/[^/]+$/.test(path) ||
    (path.endsWith('/settings.json') &&
      (hasAny(root, 'mcp.allowed', 'mcp.excluded', 'security.auth', 'selectedAuthType') ||
        nodesAt(root, 'mcpServers')
          .flatMap(membersOf)
          .some(({ value }) => hasAny(value, 'httpUrl', 'includeTools', 'excludeTools', 'trust')))),
  syntax,
  envFiles: ({ workspace, home }) =>
    [workspace, home].flatMap((folder) => [join(folder, '.gemini', '.env'), join(folder, '.env')]),
  neighbours(_file, { home, workspace, platform }) {
    const user = join(home, '.gemini');
    const folders = [user, join(workspace, '.gemini'), SYSTEM[platform] ?? '/etc/gemini-cli'];
    return [
      ...folders.map((folder) => join(folder, 'settings.json')),
      join(user, 'mcp-server-enablement.json'),
      ...folders.flatMap((folder) => policiesIn(join(folder, 'policies'))),
    ];
  },
  passedOver: ['model', 'allowedTools', 'tools.allowed'],
  ownSandbox: NO_SANDBOX,
  inherited: unredacted,
  restrictions: (settings) => [...servers(settings), ...tools(settings)],
};
