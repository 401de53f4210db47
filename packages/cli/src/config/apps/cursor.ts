import { join } from 'node:path';
import { anyOf } from '../restriction.js';
import { names } from '../settings.js';
import type { App } from './app.js';

export const cursor: App = {
  owns: (path) => /\/\.cursor\/[^/]+$/.test(path),
  neighbours: (_file, { home, workspace }) => [
    join(home, '.cursor', 'cli-config.json'),
    join(workspace, '.cursor', 'cli.json'),
  ],
  passedOver: ['sandbox'],
  restrictions: (settings) =>
    settings.at('permissions.deny', names).map(({ where, value }) => {
      const isDenied = anyOf(value.flatMap((rule) => /^Mcp\((.+)\)$/i.exec(rule.trim())?.[1] ?? []));
      return {
        where,
        judge: (server, tool) => (isDenied(server) || isDenied(`${server}:${tool}`) ? 'deny' : undefined),
      };
    }),
};
