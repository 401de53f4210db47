import { SessionClient } from 'capbroker/client';
import { type McpOptions, serveMcpStdio } from 'capbroker/mcp';
import { type SessionKeeper, serveMcpBeside } from '#mcp';
import { whenAborted } from '#protocol';
import { type TakeInput, withInput } from '../app-input.js';
import { withLocalHost } from '../call/local.js';
import { SERVER_WAIT_MS } from '../config/start.js';
import type { User } from '../config/types.js';
import { authenticateUsers } from '../config/users.js';
import { withStopSignal } from '../stop-signal.js';
import { sessionsOn } from './inspected.js';

export interface McpFlags {
  readonly config: string;
  readonly http?: number;
  readonly token?: string;
  readonly consentTimeout?: number;
  readonly inspect?: number;
  readonly json?: boolean;
  readonly verbose?: boolean;
}

/** The inspector's sessions are in memory, and last at most as long as the app that started this. */
const INSPECTED = { bytes: 32 * 1024 * 1024 };

async function overStdio(options: McpOptions, input: TakeInput, signal: AbortSignal): Promise<void> {
  const { closed } = await serveMcpStdio({ ...options, input: input() });
  await Promise.race([closed, whenAborted(signal)]);
}

async function overHttp(
  { users, keeper, ...options }: McpOptions & { users: readonly User[]; keeper?: SessionKeeper },
  flags: McpFlags,
  signal: AbortSignal,
): Promise<void> {
  const { url, token, close } = await serveMcpBeside(keeper, {
    ...options,
    port: flags.http,
    token: flags.token,
    authenticate: authenticateUsers(users, [flags.token]),
  });
  process.stdout.write(
    flags.json
      ? `${JSON.stringify({ url, token })}\n`
      : `MCP  ${url}  token ${flags.token ? 'as given' : token}\n`,
  );
  await whenAborted(signal);
  await close();
}

async function run(flags: McpFlags, signal: AbortSignal, input?: TakeInput): Promise<void> {
  const { config, inspect: port, consentTimeout, verbose } = flags;
  const consentTimeoutMs = consentTimeout === undefined ? undefined : 1000 * consentTimeout;
  const starting = { config, verbose, hasOneSession: input !== undefined };
  if (port === undefined)
    return withLocalHost({ ...starting, signal, waitMs: SERVER_WAIT_MS }, ({ host }, { users }) =>
      input
        ? overStdio({ host, consentTimeoutMs }, input, signal)
        : overHttp({ host, consentTimeoutMs, users }, flags, signal),
    );
  const [{ startServer }, { inspectorUrl }] = await Promise.all([
    import('../serve/start.js'),
    import('../serve/inspector.js'),
  ]);
  // Its token is never the MCP client's, which could otherwise approve its own calls there.
  const server = await startServer({ ...starting, port, retain: INSPECTED }, signal);
  try {
    const { host, users, url, token } = server;
    if (input) await SessionClient.createOrAttach({ url, token, id: 'mcp' });
    process.stderr.write(`capbroker: the inspector is at ${inspectorUrl(server)}\n`);
    await (input
      ? overStdio({ host, consentTimeoutMs, sessionId: 'mcp' }, input, signal)
      : overHttp({ host, consentTimeoutMs, users, keeper: sessionsOn(server) }, flags, signal));
  } finally {
    await server.close();
  }
}

export function runMcp(flags: McpFlags): Promise<void> {
  return withStopSignal((stop) =>
    flags.http === undefined
      ? withInput(stop, (input, signal) => run(flags, signal, input))
      : run(flags, stop),
  );
}
