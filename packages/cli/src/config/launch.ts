import type { Host, Joined } from 'capbroker/host';
import { coreOf } from '#host';
import { type Logger, logTo } from '#protocol';
import type { Tap } from '#transport';
import { idleExclusions } from './exclusions.js';
import type { Config, Entry, Program } from './types.js';

export interface LaunchOptions {
  readonly logger: Logger;
  /** Whether the host will have only one session, so that a spare process would never be used. */
  readonly hasOneSession?: boolean;
  /** Gives the watcher of each entry of `providers`. */
  readonly tapOf?: (provider: string, host: Host) => Tap;
  /** Told of each tool that an MCP server lists as it starts, whether or not it is published. */
  readonly onListed?: (entry: Entry, tool: string) => void;
}

/** A child that held the API's token, or a user's, could approve its own calls. */
export function withoutTokens<Target extends Partial<Pick<Program, 'env'>>>(
  target: Target,
  { users }: Pick<Config, 'users'>,
): Target {
  const names = [
    'CAPBROKER_TOKEN',
    'CAPBROKER_PROVIDER_TOKEN',
    ...users.flatMap(({ variables }) => variables),
  ];
  return { ...target, env: { ...Object.fromEntries(names.map((name) => [name, undefined])), ...target.env } };
}

/** Whether an entry lets this tool be published. */
export const publishes = (entry: Entry, tool: string): boolean =>
  entry.kind !== 'mcp' || (entry.filterTools?.(tool) ?? true);

/** Starts one entry. For an MCP server, `admits` chooses the tools of each list that it ever gives. */
export async function launch(
  host: Host,
  entry: Entry,
  config: Pick<Config, 'users'>,
  admits: (tool: string) => boolean,
  { logger, tapOf, hasOneSession, onListed }: LaunchOptions,
): Promise<Joined> {
  const { name } = entry;
  if (entry.kind === 'provider') {
    const child = { name, ...withoutTokens(entry.target, config) };
    return tapOf ? coreOf(host, '--trace').spawnTapped(child, tapOf(name, host)) : host.spawn(child);
  }
  const { connectMcp } = await import('capbroker/mcp');
  const { kind, where, asksFirst, exclusions = [], target, ...terms } = entry;
  let listed: string[] | undefined = [];
  const joined = await connectMcp(host, {
    ...terms,
    filterTools(tool) {
      listed?.push(tool);
      return admits(tool);
    },
    ...(hasOneSession && { keepSpare: false }),
    ...('url' in target ? target : withoutTokens(target, config)),
  });
  for (const tool of listed) onListed?.(entry, tool);
  // A server that waits for a sign-in has listed nothing.
  if (listed.length > 0) for (const line of idleExclusions(exclusions, listed)) logTo(logger)('warn', line);
  listed = undefined;
  return joined;
}
