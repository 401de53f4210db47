import { createHost, type Host, type Joined, type Policy } from 'capbroker/host';
import { coreOf } from '#host';
import {
  ConnectionError,
  type Logger,
  logTo,
  messageOf,
  systemClock,
  waitAtMost,
  whenAborted,
} from '#protocol';
import type { Tap } from '#transport';
import { idleExclusions } from './exclusions.js';
import { hideFromSandboxes } from './private-files.js';
import type { Config, Entry, Program } from './types.js';

/** How long a server waits for its entries. The app that started it would give up on one that hangs for longer. */
export const SERVER_WAIT_MS = 20_000;

export interface StartHostOptions {
  readonly config: Config;
  /** The store that will be opened, for sandboxed entries to be kept from. */
  readonly store?: string;
  readonly logger: Logger;
  /** Gives up starting: all that has started is closed, and the promise rejects with the reason. */
  readonly signal: AbortSignal;
  /** How long to wait for the entries. A slower one joins later. Default: for as long as they take. */
  readonly waitMs?: number;
  /** Whether it will have only one session, so that a spare process would never be used. */
  readonly hasOneSession?: boolean;
  /** Gives the watcher of each entry of `providers`. */
  readonly tapOf?: (provider: string, host: Host) => Tap;
  /** Told of each tool that an MCP server lists as it starts, whether or not it is published. */
  readonly onListed?: (entry: Entry, tool: string) => void;
}

/** A host with a config's entries running. */
export interface StartedHost {
  readonly host: Host;
  /** Each entry that is broken or did not start. They have been logged. */
  readonly problems: readonly string[];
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

async function startEntry(
  host: Host,
  entry: Entry,
  { config, logger, tapOf, hasOneSession, onListed }: StartHostOptions,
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
      return terms.filterTools?.(tool) ?? true;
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

/** Whether an entry's own app would ask a person before this tool runs. */
export const asksFirst = (entry: Entry | undefined, tool: string): boolean =>
  entry?.kind === 'mcp' && entry.asksFirst?.(tool) === true;

/** Asks where an entry's own app would. With nothing to ask there is no policy, so no call pays for one. */
function policyOf(entries: readonly Entry[]): Policy | undefined {
  const asking = new Map(
    entries.flatMap((entry) => (entry.kind === 'mcp' && entry.asksFirst ? [[entry.name, entry]] : [])),
  );
  if (asking.size === 0) return undefined;
  return ({ provider, tool }) => (asksFirst(asking.get(provider), tool) ? 'ask' : 'allow');
}

/** Makes a host and starts the config's entries side by side. Resolves when each has started or been named as failed. */
export async function startHost(options: StartHostOptions): Promise<StartedHost> {
  const { config, logger, signal, waitMs = Infinity, tapOf } = options;
  await hideFromSandboxes(config, options.store);
  signal.throwIfAborted();
  const log = logTo(logger);
  const { timeouts, rules, secrets, entries } = config;
  const host = createHost({ ...timeouts, logger, rules, secrets, policy: policyOf(entries) });
  const ruleWatch = coreOf(host, 'startHost').ruleWatch();
  if (ruleWatch) ruleWatch.places = config.rulePlaces ?? [];
  const problems = [...config.problems];
  for (const line of [...problems, ...config.warnings]) log('warn', line);

  if (tapOf && !entries.some(({ kind }) => kind === 'provider'))
    log('warn', '--trace shows the frames of "providers", and this config starts none.');

  const starting = new Set(entries);
  const start = async (entry: Entry) => {
    await startEntry(host, entry, options).catch((error) => {
      if (error instanceof ConnectionError && error.code === 'closed') return;
      const problem = `${entry.where}: ${messageOf(error)}`;
      problems.push(problem);
      for (const line of problem.split('\n')) log('warn', line);
    });
    starting.delete(entry);
  };
  await waitAtMost(
    systemClock,
    Promise.race([Promise.all(entries.map(start)), whenAborted(signal)]),
    waitMs,
    'startup',
  );
  if (signal.aborted) await host.close();
  signal.throwIfAborted();
  for (const { where } of starting)
    log('warn', `${where}: it is still starting, and its tools will appear when it has.`);
  ruleWatch?.review();
  return { host, problems };
}
