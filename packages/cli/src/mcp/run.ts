import { SessionClient } from 'capbroker/client';
import { type McpOptions, serveMcp, serveMcpStdio } from 'capbroker/mcp';
import { whenAborted } from '#protocol';
import { type TakeInput, withInput } from '../app-input.js';
import { withLocalHost } from '../call/local.js';
import { SERVER_WAIT_MS } from '../config/start.js';
import { withStopSignal } from '../stop-signal.js';

export interface McpFlags {
  readonly config: string;
  readonly http?: number;
  readonly token?: string;
  readonly consentTimeout?: number;
  readonly inspect?: number;
  readonly json?: boolean;
  readonly verbose?: boolean;
}

/** The inspector's session is in memory, and lasts as long as the app that started this. */
const INSPECTED = { bytes: 32 * 1024 * 1024 };

async function serve(
  options: McpOptions,
  flags: McpFlags,
  signal: AbortSignal,
  input: TakeInput | undefined,
): Promise<void> {
  if (input)
    return Promise.race([(await serveMcpStdio({ ...options, input: input() })).closed, whenAborted(signal)]);
  const { url, token } = await serveMcp({ ...options, port: flags.http, token: flags.token });
  process.stdout.write(
    flags.json
      ? `${JSON.stringify({ url, token })}\n`
      : `MCP  ${url}  token ${flags.token ? 'as given' : token}\n`,
  );
  return whenAborted(signal);
}

async function run(flags: McpFlags, signal: AbortSignal, input?: TakeInput): Promise<void> {
  const { config, inspect: port, consentTimeout, verbose } = flags;
  const consentTimeoutMs = consentTimeout === undefined ? undefined : 1000 * consentTimeout;
  if (port === undefined)
    return withLocalHost(
      { config, verbose, signal, waitMs: SERVER_WAIT_MS, hasOneSession: input !== undefined },
      ({ host }) => serve({ host, consentTimeoutMs }, flags, signal, input),
    );
  const [{ startServer }, { inspectorUrl }] = await Promise.all([
    import('../serve/start.js'),
    import('../serve/inspector.js'),
  ]);
  // Its token is never the MCP client's, which could otherwise approve its own calls there.
  const server = await startServer({ config, port, verbose, retain: INSPECTED, hasOneSession: true }, signal);
  try {
    const { id: sessionId } = await SessionClient.createOrAttach({
      url: server.url,
      token: server.token,
      id: 'mcp',
    });
    process.stderr.write(`capbroker: the inspector is at ${inspectorUrl(server)}\n`);
    await serve({ host: server.host, sessionId, consentTimeoutMs }, flags, signal, input);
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
