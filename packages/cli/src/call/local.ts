import type { StartedHost } from '../config/start.js';
import { stderrLogger } from '../stderr-logger.js';
import type { TargetFlags } from '../target.js';

/** Starts a config's entries for as long as `work` takes. */
export async function withLocalHost<Result>(
  file: string,
  flags: TargetFlags,
  signal: AbortSignal,
  work: (started: StartedHost) => Promise<Result>,
): Promise<Result> {
  const [{ loadConfig }, { startHost }] = await Promise.all([
    import('../config/load.js'),
    import('../config/start.js'),
  ]);
  const started = await startHost({
    config: await loadConfig(file),
    hostOptions: { logger: stderrLogger(flags) },
    signal,
  });
  try {
    return await work(started);
  } finally {
    await started.close();
  }
}
