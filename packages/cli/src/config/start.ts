import { createHost, type Host, type HostOptions, type Policy } from 'capbroker/host';
import { coreOf } from '#host';
import { logTo, systemClock, waitAtMost, whenAborted } from '#protocol';
import { Fleet } from './fleet.js';
import { type LaunchOptions, publishes } from './launch.js';
import { hideFromSandboxes } from './private-files.js';
import type { Config, Entry } from './types.js';

/** How long a server waits for its entries. The app that started it would give up on one that hangs for longer. */
export const SERVER_WAIT_MS = 20_000;

export interface StartHostOptions extends LaunchOptions {
  readonly config: Config;
  /** The store that will be opened, for sandboxed entries to be kept from. */
  readonly store?: string;
  /** Gives up starting: all that has started is closed, and the promise rejects with the reason. */
  readonly signal: AbortSignal;
  /** How long to wait for the entries. A slower one joins later. Default: for as long as they take. */
  readonly waitMs?: number;
}

/** A host with a config's entries running. */
export interface StartedHost {
  readonly host: Host;
  readonly fleet: Fleet;
  /** Each entry that is broken or did not start. They have been logged. */
  readonly problems: readonly string[];
}

/** Whether an entry's own app would ask a person before this tool runs. */
export const asksFirst = (entry: Entry | undefined, tool: string): boolean =>
  entry?.kind === 'mcp' && entry.asksFirst?.(tool) === true;

/**
 * Asks where an entry's own app would, and denies what an edit has excluded from a server that still has it published.
 * With nothing to ask there is no policy, so no call pays for one.
 */
function policyOf(entries: readonly Entry[]): Policy | undefined {
  const limited = new Map(
    entries.flatMap((entry) => (entry.kind === 'mcp' && entry.asksFirst ? [[entry.name, entry]] : [])),
  );
  if (limited.size === 0) return undefined;
  return ({ provider, tool }) => {
    const entry = limited.get(provider);
    if (entry && !publishes(entry, tool)) return 'deny';
    return asksFirst(entry, tool) ? 'ask' : 'allow';
  };
}

/** All that a config says about how a host treats calls. */
export function termsOf({ timeouts, rules, secrets, entries }: Config): HostOptions {
  return { ...timeouts, rules, secrets, policy: policyOf(entries) };
}

/** Tells the host where its rules are written. Returns what warns of those that match nothing. */
export function placeRules(host: Host, { rulePlaces = [] }: Config): () => void {
  const ruleWatch = coreOf(host, 'A config').ruleWatch();
  if (ruleWatch) ruleWatch.places = rulePlaces;
  return () => ruleWatch?.review();
}

/** Makes a host and starts the config's entries side by side. Resolves when each has started or been named as failed. */
export async function startHost(options: StartHostOptions): Promise<StartedHost> {
  const { config, logger, signal, waitMs = Infinity, tapOf } = options;
  await hideFromSandboxes(config, options.store);
  signal.throwIfAborted();
  const log = logTo(logger);
  const host = createHost({ ...termsOf(config), logger });
  const reviewRules = placeRules(host, config);
  for (const line of [...config.problems, ...config.warnings]) log('warn', line);

  if (tapOf && !config.entries.some(({ kind }) => kind === 'provider'))
    log('warn', '--trace shows the frames of "providers", and this config starts none.');

  const fleet = new Fleet(host, options);
  fleet.follow(config);
  await waitAtMost(systemClock, Promise.race([fleet.settled(), whenAborted(signal)]), waitMs, 'startup');
  if (signal.aborted) await host.close();
  signal.throwIfAborted();
  for (const { where } of fleet.starting)
    log('warn', `${where}: it is still starting, and its tools will appear when it has.`);
  if (fleet.starting.length === 0) reviewRules();
  else void fleet.settled().then(() => signal.aborted || reviewRules());
  return { host, fleet, problems: [...config.problems, ...fleet.problems] };
}
