import { join } from 'node:path';
import * as z from 'zod';
import { hasAny } from '../document.js';
import { qualifiedNames } from '../names.js';
import type { Restriction, Scope, Settings, Verdict } from '../restriction.js';
import { flag, text } from '../settings.js';
import { literal } from '../variables.js';
import { type App, settingsFolder } from './app.js';

/** `agent` was once called `assistant`. */
const ofAgent = (key: string) => [`assistant.${key}`, `agent.${key}`];

const profileSchema = z.object({
  enable_all_context_servers: flag.nullish(),
  context_servers: z.record(z.string(), z.object({ tools: z.record(z.string(), flag).nullish() })).nullish(),
});

/** A tool is on if the default profile says so, or else if that profile has all servers on, as only "write" has at first. */
function profile(settings: Settings, scopes: readonly Scope[]): Restriction[] {
  const read = <Value>(key: string, schema: z.ZodType<Value>) =>
    settings.at(ofAgent(key), schema).filter(({ scope }) => scopes.includes(scope));
  const chosen = read('default_profile', text).at(-1);
  const name = chosen?.value ?? 'write';
  const profiles = read('profiles', z.record(z.string(), profileSchema));
  const where = (profiles.at(-1) ?? chosen)?.where;
  if (where === undefined) return [];
  const layers = profiles.flatMap(({ value }) => value[name] ?? []).reverse();
  const said = (read: (layer: z.output<typeof profileSchema>) => unknown) =>
    layers.map(read).find((value) => typeof value === 'boolean');
  const hasAll = said((layer) => layer.enable_all_context_servers) ?? name === 'write';
  const saidOf = (server: string, tool: string) =>
    said((layer) => layer.context_servers?.[server]?.tools?.[tool]);
  const isOn = (server: string, tool: string) =>
    (saidOf(server, tool) ?? hasAll) &&
    qualifiedNames(server, tool).every((name) => saidOf(server, name) !== false);
  return [{ where, judge: (...tool) => (isOn(...tool) ? undefined : 'deny') }];
}

const VERDICTS: Record<string, Verdict> = { confirm: 'ask', deny: 'deny' };
const modeSchema = z.enum(['allow', 'confirm', 'deny'], 'must be "allow", "confirm" or "deny"').nullish();
const patterns = z.array(z.unknown()).nullish();
const permissionsSchema = z.object({
  default: modeSchema,
  tools: z
    .record(
      z.string(),
      z.object({
        default: modeSchema,
        default_mode: modeSchema,
        always_deny: patterns,
        always_confirm: patterns,
      }),
    )
    .nullish(),
});

const permissions = (settings: Settings) =>
  settings.at(ofAgent('tool_permissions'), permissionsSchema).map(
    ({ where, value }): Restriction => ({
      where,
      judge(server, tool) {
        const verdictOf = (name: string, usual?: string | null): Verdict => {
          const own = value.tools?.[name];
          const verdict = VERDICTS[own?.default ?? own?.default_mode ?? usual ?? 'allow'];
          if (own?.always_deny?.length) return 'deny';
          return verdict ?? (own?.always_confirm?.length ? 'ask' : undefined);
        };
        const verdicts = [
          verdictOf(`mcp:${server}:${tool}`, value.default),
          ...qualifiedNames(server, tool).map((name) => verdictOf(name)),
        ];
        return verdicts.includes('deny') ? 'deny' : verdicts.find(Boolean);
      },
    }),
  );

export const zed: App = {
  owns: (path, root) => /\/\.?zed\/settings\.json$/.test(path) || hasAny(root, 'context_servers'),
  syntax: literal,
  timeoutUnit: 1000,
  // On a Mac too, Zed keeps its settings in ~/.config.
  neighbours: (_file, place) => [
    join(
      place.platform === 'darwin' ? join(place.home, '.config') : settingsFolder(place),
      'zed',
      'settings.json',
    ),
    join(place.workspace, '.zed', 'settings.json'),
  ],
  defaults: (settings) => ({
    timeout: settings.at('context_server_timeout', z.number()).at(-1)?.value.toString(),
  }),
  restrictions: (settings) => [
    ...settings.at('disable_ai', flag).map(({ where, value }) => ({ where, stopsName: () => value })),
    // A project's file can switch more off, and cannot switch on what the user's has off.
    ...settings.scopes.flatMap((_, at) => profile(settings, settings.scopes.slice(0, at + 1))),
    ...permissions(settings),
  ],
};
