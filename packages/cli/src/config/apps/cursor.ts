import { join } from 'node:path';
import { anyOf, anyQualified } from '../names.js';
import type { App } from './app.js';

export const cursor: App = {
  owns: (path) => /\/\.cursor\/[^/]+$/.test(path),
  neighbours: (_file, { home, workspace }) => [
    join(home, '.cursor', 'cli-config.json'),
    join(workspace, '.cursor', 'cli.json'),
    ...[home, workspace].map((folder) => join(folder, '.cursor', 'mcp.json')),
  ],
  passedOver: ['sandbox'],
  restrictions: (settings) =>
    settings.at('permissions.deny', settings.names).map(({ where, value }) => {
      const rules = value.flatMap((rule) => /^Mcp\((.+)\)$/i.exec(rule.trim())?.[1] ?? []);
      const [isListed, isListedInFull] = [anyOf(rules), anyQualified(rules)];
      const isDenied = (server: string, tool: string) =>
        isListed(server) || isListed(`${server}:${tool}`) || isListedInFull(server, tool);
      return { where, judge: (...tool) => (isDenied(...tool) ? 'deny' : undefined) };
    }),
};
