import { Writable } from 'node:stream';
import {
  agent,
  type ClientCapabilities,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
} from '@agentclientprotocol/sdk';
import { ServerClient, ServerError } from 'capbroker/client';
import { logTo, randomId, systemClock, VERSION, waitAtMost } from '#protocol';
import type { AcpOptions, Context } from './context.js';
import { asRequestError } from './errors.js';
import { screenedInput } from './input.js';
import { watchServer } from './overview.js';
import { AcpSession } from './session.js';

/** An agent that is talking to its editor. */
export interface AcpAgent {
  /** Resolves once the editor has left, or `close` was called, and its turns have been stopped. */
  readonly closed: Promise<void>;
  close(): Promise<void>;
}

/** How long the last cancels may take once the editor has gone. */
const FAREWELL_MS = 2_000;

const ABOUT = {
  protocolVersion: PROTOCOL_VERSION,
  agentInfo: { name: 'capbroker', version: VERSION },
  authMethods: [],
  agentCapabilities: {
    loadSession: true,
    promptCapabilities: { embeddedContext: true, image: true },
    mcpCapabilities: { http: true, sse: true },
    sessionCapabilities: { close: {} },
  },
};

const rethrow = (error: unknown) => Promise.reject(asRequestError(error));

/** Serves the Agent Client Protocol on standard input and output, for the sessions of one server. */
export function serveAcp(options: AcpOptions): AcpAgent {
  const {
    input = process.stdin,
    output = process.stdout,
    elsewhere,
    isPrivate = false,
    patienceMs = 15_000,
    maxFileBytes = 1024 * 1024,
  } = options;
  const { scheduleTimeout = systemClock.scheduleTimeout, now = systemClock.now } = options;
  const clock = { scheduleTimeout, now };
  const server = { timeoutMs: patienceMs, ...options, surface: 'acp' };
  // A bad url or token is refused now, rather than at the first session.
  new ServerClient(server);
  const log = logTo(options.logger);
  const stop = new AbortController();
  const sessions = new Map<string, AcpSession>();
  let capabilities: ClientCapabilities = {};
  let isWatching = false;

  const contextOf = (): Context => ({
    server,
    editor: connection.client,
    capabilities,
    elsewhere,
    isPrivate,
    patienceMs,
    maxFileBytes,
    clock,
    log,
    stopped: stop.signal,
  });
  const sessionOf = (sessionId: string) => {
    const session = sessions.get(sessionId);
    if (!session) throw RequestError.sessionNotFound(sessionId);
    return session;
  };
  const open = (sessionId: string, ...how: Parameters<AcpSession['attach']>) => {
    const known = sessions.get(sessionId);
    const session = known ?? new AcpSession(sessionId, contextOf());
    sessions.set(sessionId, session);
    if (!isWatching)
      void watchServer(sessions, contextOf()).then(() => {
        isWatching = false;
      });
    isWatching = true;
    return session.attach(...how).catch((error) => {
      if (!known && sessions.get(sessionId) === session) sessions.delete(sessionId);
      if (!known) void session.leave();
      throw error instanceof ServerError && error.code === 'unknown_session'
        ? RequestError.sessionNotFound(sessionId)
        : asRequestError(error);
    });
  };

  const connection = agent({ name: 'capbroker' })
    .onRequest('initialize', ({ params }) => {
      capabilities = params.clientCapabilities ?? {};
      return ABOUT;
    })
    .onRequest('session/new', async ({ params: { cwd, mcpServers } }) => {
      const sessionId = randomId(8);
      return { sessionId, configOptions: await open(sessionId, cwd, mcpServers, false) };
    })
    .onRequest('session/load', async ({ params: { sessionId, cwd, mcpServers } }) => ({
      configOptions: await open(sessionId, cwd, mcpServers, true),
    }))
    .onRequest('session/prompt', async ({ params, signal }) => ({
      stopReason: await sessionOf(params.sessionId).prompt(params.prompt, signal).catch(rethrow),
    }))
    .onNotification('session/cancel', ({ params }) => sessions.get(params.sessionId)?.cancel())
    .onRequest('session/set_config_option', async ({ params: { sessionId, configId, value } }) => ({
      configOptions: await sessionOf(sessionId).configure(configId, value).catch(rethrow),
    }))
    .onRequest('session/close', async ({ params: { sessionId } }) => {
      const session = sessionOf(sessionId);
      sessions.delete(sessionId);
      session.cancel();
      await session.leave();
      return {};
    })
    .connect(
      ndJsonStream(
        Writable.toWeb(output),
        screenedInput(input, (line) => output.write(line), log),
      ),
    );

  const closed = connection.closed.then(async () => {
    await waitAtMost(
      clock,
      Promise.all([...sessions.values()].map((session) => session.leave())),
      FAREWELL_MS,
      'shutdown',
    );
    stop.abort();
  });
  return {
    closed,
    close() {
      connection.close();
      return closed;
    },
  };
}
