import { SessionClient } from 'capbroker/client';
import { serveMcpStdio } from 'capbroker/mcp';
import { type GatewayOptions, type SessionKeeper, serveMcpBeside } from '#mcp';
import { whenAborted } from '#protocol';
import { type TakeInput, withInput } from '../app-input.js';
import { type Follow, keepRunning, untilGreeting } from '../live/keep-running.js';
import { LiveConfig, readConfig } from '../live/live-config.js';
import { type LogFlags, stderrLog, stderrLogger } from '../stderr-logger.js';
import { sessionsOn } from './inspected.js';

export interface McpFlags extends LogFlags {
  readonly config: string;
  readonly http?: number;
  readonly token?: string;
  readonly consentTimeout?: number;
  readonly inspect?: number;
  readonly json?: boolean;
}

/** The inspector's sessions are in memory, and last at most as long as the app that started this. */
const INSPECTED = { bytes: 32 * 1024 * 1024 };

async function overStdio(options: GatewayOptions, input: TakeInput, signal: AbortSignal): Promise<void> {
  const { closed } = await serveMcpStdio({ ...options, input: input() });
  await Promise.race([closed, whenAborted(signal)]);
}

async function overHttp(
  { live, keeper, ...options }: GatewayOptions & { live: LiveConfig; keeper?: SessionKeeper },
  flags: McpFlags,
  signal: AbortSignal,
): Promise<void> {
  const { url, token, close } = await serveMcpBeside(keeper, {
    ...options,
    port: flags.http,
    token: flags.token,
    authenticate: live.authenticate,
  });
  process.stdout.write(
    flags.json
      ? `${JSON.stringify({ url, token })}\n`
      : `MCP  ${url}  token ${flags.token ? 'as given' : token}\n`,
  );
  await whenAborted(signal);
  await close();
}

async function run(flags: McpFlags, signal: AbortSignal, follow: Follow, input?: TakeInput): Promise<void> {
  const { config, inspect: port, consentTimeout, verbose, log } = flags;
  const consentTimeoutMs = consentTimeout === undefined ? undefined : 1000 * consentTimeout;
  const serve = (live: LiveConfig, inspected: { sessionId?: string; keeper?: SessionKeeper } = {}) => {
    const options = { ...live.gateway, host: live.host, consentTimeoutMs };
    return input
      ? overStdio({ ...options, sessionId: inspected.sessionId }, input, signal)
      : overHttp({ ...options, live, keeper: inspected.keeper }, flags, signal);
  };
  const starting = () => ({
    hasOneSession: input !== undefined,
    waitMs: untilGreeting(),
    ownTokens: input ? [] : [flags.token],
  });
  if (port === undefined) {
    const read = await readConfig(config);
    const live = await LiveConfig.start(read, { ...starting(), logger: stderrLogger(flags), signal });
    follow(live);
    return serve(live).finally(() => live.freeze().then(() => live.host.close()));
  }
  const [{ startServer }, { inspectorUrl }] = await Promise.all([
    import('../serve/start.js'),
    import('../serve/inspector.js'),
  ]);
  // Its token is never the MCP client's, which could otherwise approve its own calls there.
  const server = await startServer(
    { ...starting(), config, verbose, log, follow, port, retain: INSPECTED },
    signal,
  );
  try {
    const { live, url, token } = server;
    if (input) await SessionClient.createOrAttach({ url, token, id: 'mcp' });
    stderrLog(flags).write('info', `the inspector is at ${inspectorUrl(server)}`);
    await serve(live, input ? { sessionId: 'mcp' } : { keeper: sessionsOn(server) });
  } finally {
    await server.close();
  }
}

export function runMcp(flags: McpFlags): Promise<void> {
  return keepRunning(flags, (stop, follow) =>
    flags.http === undefined
      ? withInput(stop, (input, signal) => run(flags, signal, follow, input))
      : run(flags, stop, follow),
  );
}
