import type { Host, Listening } from 'capbroker/host';
import type { ServeOptions, SessionServer } from 'capbroker/session';
import { withoutTokens } from '../config/launch.js';
import { SERVER_WAIT_MS } from '../config/start.js';
import type { Config } from '../config/types.js';
import type { Follow } from '../live/keep-running.js';
import { LiveConfig, readConfig } from '../live/live-config.js';
import { type LogFlags, stderrLogger } from '../stderr-logger.js';
import { serveDaemon } from './daemon.js';
import { inspectorPages } from './inspector.js';
import { modelOptions } from './model.js';

export interface ServerFlags extends LogFlags {
  /** A config file's path. */
  readonly config?: string;
  /** A SQLite file. Default: memory. */
  readonly store?: string;
  readonly durable?: boolean;
  readonly retain?: ServeOptions['retain'];
  readonly port?: number;
  readonly hostname?: string;
  readonly token?: string;
  /** Where providers may connect by WebSocket; 0 is any free port. Default: nowhere. */
  readonly providerPort?: number;
  readonly providerToken?: string;
  readonly allowOrigin?: readonly string[];
  readonly allowHost?: readonly string[];
  /** Lets a new session bring `mcpServers` of its own, and so lets any admin start programs. */
  readonly allowMcpServers?: boolean;
  readonly hasOneSession?: boolean;
  /** Other tokens of this process, which no user may have. */
  readonly ownTokens?: readonly (string | undefined)[];
  /** How long to wait for the entries before the port is opened. */
  readonly waitMs?: number;
  /** Whether it also speaks MCP at `/mcp`. */
  readonly speaksMcp?: boolean;
  /** Called before anything can make a call. Without it, the config is read only once. */
  readonly follow?: Follow;
}

/** A session server, and the host behind it. */
export interface StartedServer {
  readonly url: string;
  readonly token: string;
  readonly host: Host;
  readonly live: LiveConfig;
  /** Set if the API is held back until the entries have started. */
  readonly ready?: Promise<unknown>;
  /** As they are now. */
  readonly users: Config['users'];
  /** Set if `providerPort` was. */
  readonly providers?: Pick<Listening, 'url' | 'token'>;
  /** Stops the server, then the host, and resolves when no child is left. */
  close(): Promise<void>;
}

function mcpStarter(live: LiveConfig): ServeOptions['startMcpServer'] {
  return async (server) => {
    const { connectMcp } = await import('capbroker/mcp');
    return connectMcp(live.host, 'url' in server ? server : withoutTokens(server, live.config));
  };
}

/** Starts a config's entries and serves their sessions. It writes nothing to stdout, and leaves nothing if it rejects. */
export async function startServer(flags: ServerFlags, signal: AbortSignal): Promise<StartedServer> {
  const logger = stderrLogger(flags);
  const read = await readConfig(flags.config);
  const turns = read.config.model && (await modelOptions(read.config.model));
  const live = await LiveConfig.start(read, {
    ownTokens: [flags.token, flags.providerToken, ...(flags.ownTokens ?? [])],
    store: flags.store,
    logger,
    signal,
    waitMs: flags.waitMs ?? SERVER_WAIT_MS,
    hasOneSession: flags.hasOneSession,
  });
  const { host } = live;
  flags.follow?.(live);
  // So that a client of the API that was waiting for the port finds the tools there.
  const ready = flags.speaksMcp ? live.settled(SERVER_WAIT_MS) : undefined;
  let server: SessionServer | undefined;
  const close = async () => {
    await live.freeze();
    // In this order the store records what a stop did to each call.
    await Promise.resolve(server?.close()).finally(() => host.close());
  };
  try {
    const access = {
      hostname: flags.hostname,
      allowedOrigins: flags.allowOrigin,
      allowedHosts: flags.allowHost,
    };
    const providers =
      flags.providerPort === undefined
        ? undefined
        : await host.listen({ ...access, port: flags.providerPort, token: flags.providerToken });
    server = await serveDaemon(
      {
        ...access,
        ...turns,
        host,
        port: flags.port,
        token: flags.token,
        authenticate: live.authenticate,
        store: flags.store,
        durable: flags.durable,
        retain: flags.retain,
        onCutShort: live.onCutShort,
        startMcpServer: flags.allowMcpServers ? mcpStarter(live) : undefined,
        pages: await inspectorPages(),
        logger,
      },
      flags.speaksMcp ? live.gateway : undefined,
      ready,
    );
    const { url, token } = server;
    return {
      url,
      token,
      host,
      live,
      ready,
      get users() {
        return live.config.users;
      },
      providers: providers && { url: providers.url, token: providers.token },
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
