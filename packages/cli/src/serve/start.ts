import type { Host, Listening } from 'capbroker/host';
import type { ServeOptions, SessionServer } from 'capbroker/session';
import { type Config, loadConfig, NO_CONFIG } from '../config/load.js';
import { SERVER_WAIT_MS, startHost, withoutTokens } from '../config/start.js';
import { authenticateUsers } from '../config/users.js';
import { stderrLogger } from '../stderr-logger.js';
import { serveDaemon } from './daemon.js';
import { inspectorPages } from './inspector.js';
import { modelOptions } from './model.js';

export interface ServerFlags {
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
  readonly verbose?: boolean;
}

/** A session server, and the host behind it. */
export interface StartedServer {
  readonly url: string;
  readonly token: string;
  readonly host: Host;
  readonly users: Config['users'];
  /** Set if `providerPort` was. */
  readonly providers?: Pick<Listening, 'url' | 'token'>;
  /** Stops the server, then the host, and resolves when no child is left. */
  close(): Promise<void>;
}

function mcpStarter(host: Host, config: Config): ServeOptions['startMcpServer'] {
  return async (server) => {
    const { connectMcp } = await import('capbroker/mcp');
    return connectMcp(host, 'url' in server ? server : withoutTokens(server, config));
  };
}

/** Starts a config's entries and serves their sessions. It writes nothing to stdout, and leaves nothing if it rejects. */
export async function startServer(flags: ServerFlags, signal: AbortSignal): Promise<StartedServer> {
  const logger = stderrLogger(flags);
  const config = flags.config === undefined ? NO_CONFIG : await loadConfig(flags.config);
  const authenticate = authenticateUsers(config.users, [flags.token, flags.providerToken]);
  const turns = config.model && (await modelOptions(config.model));
  // The entries come first, so that a client that was waiting for the port finds the tools there.
  const { host } = await startHost({
    config,
    store: flags.store,
    logger,
    signal,
    waitMs: SERVER_WAIT_MS,
    hasOneSession: flags.hasOneSession,
  });
  let server: SessionServer | undefined;
  const close = async () => {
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
        authenticate,
        store: flags.store,
        durable: flags.durable,
        retain: flags.retain,
        startMcpServer: flags.allowMcpServers ? mcpStarter(host, config) : undefined,
        pages: await inspectorPages(),
        logger,
      },
      {},
    );
    const { url, token } = server;
    return {
      url,
      token,
      host,
      users: config.users,
      providers: providers && { url: providers.url, token: providers.token },
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
