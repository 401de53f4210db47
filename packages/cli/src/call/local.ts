import type { StartedHost, StartHostOptions } from '../config/start.js';
import { stderrLogger } from '../stderr-logger.js';

/** Starts the entries of the file `config` for as long as `work` takes. */
export async function withLocalHost<Result>(
  {
    config,
    verbose,
    ...options
  }: { readonly config: string; readonly verbose?: boolean } & Pick<
    StartHostOptions,
    'signal' | 'tapOf' | 'hasOneSession'
  >,
  work: (started: StartedHost) => Promise<Result>,
): Promise<Result> {
  const [{ loadConfig }, { startHost }] = await Promise.all([
    import('../config/load.js'),
    import('../config/start.js'),
  ]);
  const loaded = await loadConfig(config);
  const started = await startHost({
    ...options,
    config: loaded,
    logger: stderrLogger({ verbose }),
  });
  return work(started).finally(() => started.host.close());
}
