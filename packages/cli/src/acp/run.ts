import { type AcpOptions, serveAcp } from 'capbroker/acp';
import { whenAborted } from '#protocol';
import { type TakeInput, withInput } from '../app-input.js';
import type { User } from '../config/types.js';
import { stderrLogger } from '../stderr-logger.js';
import { withStopSignal } from '../stop-signal.js';
import { type TargetFlags, targetOf } from '../target.js';
import { UsageError } from '../usage-error.js';

export interface AcpFlags extends TargetFlags {
  readonly store?: string;
  readonly inspect?: number;
  readonly patience?: number;
}

/** The user whom the editor acts as. A token that is nobody's must not leave it with the server's own rights. */
function userOf(users: readonly User[], token: string | undefined): User | undefined {
  const user = users.find((one) => one.token === token);
  if (user || !token || users.length === 0) return user;
  throw new UsageError(
    "None of the config's users has the token in CAPBROKER_TOKEN or --token. Give a user's, or none to act as the server itself.",
  );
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
  try {
    const { url, users } = server;
    const user = userOf(users, flags.token);
    // The link with the server's own token is not for a user's eyes.
    const inspector = user ? url : inspectorUrl(server);
    await serve({
      url,
      token: (user ?? server).token,
      elsewhere: port === undefined ? undefined : inspector,
      isPrivate: port === undefined || users.length === 0,
    });
  } finally {
    await server.close();
  }
}

export function runAcp(flags: AcpFlags): Promise<void> {
  return withStopSignal((stop) => withInput(stop, (input, signal) => run(flags, input, signal)));
}
