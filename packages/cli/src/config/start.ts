import { createHost, type Host, type HostOptions, type Joined } from 'capbroker/host';
import { logTo, messageOf, onAbort } from '#protocol';
import { stderrLogger } from '../stderr-logger.js';
import { NO_CONFIG } from './load.js';
import type { Config, Entry, Program } from './types.js';

export interface StartHostOptions {
  /** From `loadConfig`. Default: nothing to start. */
  readonly config?: Config;
  /** Laid over the config's timeouts; its `rules` come before the config's. The default logger is stderr. */
  readonly hostOptions?: HostOptions;
  /** Gives up starting: all that has started is closed, and the promise rejects with the reason. */
  readonly signal?: AbortSignal;
}

/** A host with a config's entries running. */
export interface StartedHost {
  readonly host: Host;
  /** Each entry that is broken or did not start. They have been logged. */
  readonly problems: readonly string[];
  /** Closes the host, and resolves when no child is left. */
  close(): Promise<void>;
}

/** A child that held the API's token could approve its own calls. */
export function withoutTokens<Target extends Partial<Pick<Program, 'env'>>>(target: Target): Target {
  return {
    ...target,
    env: { CAPBROKER_TOKEN: undefined, CAPBROKER_PROVIDER_TOKEN: undefined, ...target.env },
  };
}

async function startEntry(host: Host, entry: Entry): Promise<Joined> {
  const { name } = entry;
  if (entry.kind === 'provider') return host.spawn({ name, ...withoutTokens(entry.target) });
  const { connectMcp } = await import('capbroker/mcp');
  const { target, trustAnnotations } = entry;
  return connectMcp(host, { name, trustAnnotations, ...('url' in target ? target : withoutTokens(target)) });
}

/** Makes a host and starts the config's entries side by side. Resolves when each has started or been named as failed. */
export async function startHost(options: StartHostOptions = {}): Promise<StartedHost> {
  const { config = NO_CONFIG, hostOptions = {}, signal } = options;
  signal?.throwIfAborted();
  const { logger = stderrLogger(), rules = [] } = hostOptions;
  const log = logTo(logger);
  const host = createHost({ ...config.timeouts, ...hostOptions, logger, rules: [...rules, ...config.rules] });
  const problems = [...config.problems];
  for (const line of [...problems, ...config.warnings]) log('warn', line);

  const unwatch = signal && onAbort(signal, () => void host.close());
  const started = await Promise.all(
    config.entries.map((entry) =>
      startEntry(host, entry).catch((error) => {
        if (signal?.aborted) return;
        const problem = `${entry.where}: ${messageOf(error)}`;
        problems.push(problem);
        for (const line of problem.split('\n')) log('warn', line);
      }),
    ),
  );
  unwatch?.();
  const close = async () => {
    await host.close();
    await Promise.all(started.map((joined) => joined?.close()));
  };
  if (signal?.aborted) await close();
  signal?.throwIfAborted();
  return { host, problems, close };
}
