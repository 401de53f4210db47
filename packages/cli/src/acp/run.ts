import { type AcpOptions, serveAcp } from 'capbroker/acp';
import { whenAborted } from '#protocol';
import { type TakeInput, withInput } from '../app-input.js';
import { stderrLogger } from '../stderr-logger.js';
import { withStopSignal } from '../stop-signal.js';
import { type TargetFlags, targetOf } from '../target.js';

export interface AcpFlags extends TargetFlags {
  readonly store?: string;
  readonly inspect?: number;
  readonly patience?: number;
}

async function run(flags: AcpFlags, input: TakeInput, signal: AbortSignal): Promise<void> {
  const target = targetOf(flags);
  const patienceMs = flags.patience === undefined ? undefined : 1000 * flags.patience;
  const serve = async (options: AcpOptions) => {
    const agent = serveAcp({
      ...options,
      input: input(),
      patienceMs,
      approver: process.env.USER ?? process.env.USERNAME,
      logger: stderrLogger(flags),
    });
    await Promise.race([agent.closed, whenAborted(signal)]);
    await agent.close();
  };
  if ('url' in target) return serve({ ...target, elsewhere: target.url });

  const [{ startServer }, { inspectorUrl }] = await Promise.all([
    import('../serve/start.js'),
    import('../serve/inspector.js'),
  ]);
  const { store, inspect: port, verbose } = flags;
  // The editor could start these programs itself, so letting it name them gives it nothing new.
  const server = await startServer({ ...target, store, port, verbose, allowMcpServers: true }, signal);
  const { url, token } = server;
  await serve({ url, token, elsewhere: port === undefined ? undefined : inspectorUrl(server) }).finally(
    server.close,
  );
}

export function runAcp(flags: AcpFlags): Promise<void> {
  return withStopSignal((stop) => withInput(stop, (input, signal) => run(flags, input, signal)));
}
