// What a running command makes of an edited config. Pure.
import { isDeepStrictEqual } from 'node:util';
import type { Turnover } from '../config/fleet.js';
import type { Config } from '../config/types.js';

/** An edit above a broken entry moves it to another line. */
const unplaced = (message: string) => message.replace(/:\d+(?=[:,])/g, '');

/** The messages that are not among the earlier ones. */
export function newsIn(messages: readonly string[], earlier: readonly string[]): string[] {
  const known = new Set(earlier.map(unplaced));
  return messages.filter((message) => !known.has(unplaced(message)));
}

/** Why an edit must not be applied. What was already broken is no reason. */
export function faultsOf(next: Config, old: Config, path: string): string[] {
  if (next.isBlank && !old.isBlank)
    return [`${path} is empty, as if half saved. To stop every server, write { "mcpServers": {} }.`];
  return newsIn(next.problems, old.problems);
}

const SETTINGS: Record<string, (config: Config) => unknown> = {
  rules: ({ rules }) => rules,
  secrets: ({ secrets = [] }) => secrets,
  timeouts: ({ timeouts }) => timeouts,
  users: ({ users }) => users.map(({ id, roles, token }) => ({ id, roles, token })),
  clients: ({ clients = [] }) => clients,
};

export const changedSettings = (next: Config, old: Config): string[] =>
  Object.entries(SETTINGS).flatMap(([key, of]) => (isDeepStrictEqual(of(next), of(old)) ? [] : key));

/** What has been edited that only a restart applies. `first` is the config that the command started with. */
export function needingRestart(next: Config, old: Config, first: Config): string[] {
  const differs = (key: 'model') => [old, first].every((one) => !isDeepStrictEqual(next[key], one[key]));
  const hasFirstUsers = first.users.length === 0 && old.users.length === 0 && next.users.length > 0;
  return [
    ...(differs('model') ? ['"model" has changed, which takes a restart.'] : []),
    ...(hasFirstUsers ? ['"users" takes a restart, since there were none at the start.'] : []),
  ];
}

/** Empty if nothing has changed. */
export function summaryOf(turnover: Turnover, settings: readonly string[]): string {
  return [...Object.entries(turnover), ['new', settings] as const]
    .flatMap(([what, names]) => (names.length > 0 ? `${what} ${names.join(', ')}` : []))
    .join('; ');
}
