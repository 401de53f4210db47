import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  isSpecType,
  type Tool as McpTool,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { type Host, modelSafeName, type OwnerContext, type ToolInfo } from 'capbroker/host';
import { type Core, coreOf, digestOfJson } from '#host';
import { isRecord, isSecret, randomId } from '#protocol';
import { resultToMcp } from '../content.js';
import { IMPLEMENTATION, NO_TIMEOUT } from '../sdk.js';
import { consentVia, formsVia, modesOf, replySchema, whyNoConsent } from './asking.js';
import { callerOf } from './caller.js';
import { ClientSession, type SessionKeeper, type SessionTerms } from './client-session.js';
import { type Exchange, onAbandon, progressTo, type Run } from './exchange.js';
import { failureOf } from './failure.js';
import { type Member, Roster } from './roster.js';
import { Rounds } from './rounds.js';

/** How a host is offered to MCP clients. */
export interface McpOptions {
  readonly host: Host;
  /**
   * The session that calls are made in. Its surfaces stand in for a client that cannot elicit. Default: each
   * client is a session of its own, and the host's handlers stand in.
   */
  readonly sessionId?: string;
  /** How long a client may take to give permission. Default: 120 s. */
  readonly consentTimeoutMs?: number;
  /**
   * How long an HTTP client may be silent before its session ends, and how long a call waits for a 2026 client to
   * bring a form's answer, since one that has left gives no sign. Default: 24 h.
   */
  readonly abandonedMs?: number;
}

type Era = 'legacy' | 'modern';

/** Finds the session of the client that gives this name, for this person. */
type SessionOf = (clientName: string, person: string | undefined) => ClientSession;

/** For a session that the app named, and so is the app's to open and close. */
const HANDS_OFF: SessionKeeper = { open() {}, close() {} };

function listed(tool: ToolInfo): McpTool | [] {
  const { provider, name, description, inputSchema, outputSchema, readOnly, idempotent } = tool;
  const described = {
    name: modelSafeName(tool),
    title: `${provider}/${name}`,
    description: description ?? '',
    inputSchema: { ...inputSchema, type: 'object' },
    outputSchema: outputSchema?.type === 'object' ? outputSchema : undefined,
    annotations: { readOnlyHint: readOnly, idempotentHint: idempotent },
  };
  // A client would refuse the whole list for one tool that it cannot read.
  return isSpecType.Tool(described) ? described : [];
}

/** In the 2025 revision a call's elicitations are requests of ours, sent while it is open. */
function serveAtOnce(ctx: ServerContext, run: Run): Promise<CallToolResult> {
  const stop = new AbortController();
  const unwatch = onAbandon(ctx, () => stop.abort());
  return run({
    signal: stop.signal,
    onProgress: progressTo(ctx),
    elicit: (params, signal, timeout) =>
      ctx.mcpReq.send({ method: 'elicitation/create', params }, replySchema, { signal, timeout }),
  }).finally(unwatch);
}

/** Makes the SDK servers through which clients of either revision reach one host. */
export class Gateway {
  readonly rounds: Rounds;
  readonly #core: Core;
  readonly #terms: SessionTerms;
  readonly #consentTimeoutMs: number;
  readonly #named = new Roster<Member & { readonly session: ClientSession }>();

  /** With no `keeper`, a client's session is only a name on the host. */
  constructor(
    private readonly options: McpOptions,
    private readonly owner: OwnerContext,
    keeper: SessionKeeper = { open() {}, close: (id) => options.host.endSession(id) },
  ) {
    const { sessionId, consentTimeoutMs = 120_000, abandonedMs = 24 * 3_600_000 } = options;
    if (![consentTimeoutMs, abandonedMs].every((ms) => typeof ms === 'number' && ms > 0))
      throw new RangeError('consentTimeoutMs and abandonedMs must be positive numbers of milliseconds.');
    const { clock, log } = owner;
    this.#core = coreOf(options.host, 'Serving MCP');
    const newId = () => sessionId ?? `mcp-${randomId(8)}`;
    this.#terms = { clock, log, abandonedMs, newId, keeper: sessionId === undefined ? keeper : HANDS_OFF };
    this.#consentTimeoutMs = Math.min(consentTimeoutMs, NO_TIMEOUT);
    this.rounds = new Rounds(clock, abandonedMs);
  }

  newSession(): ClientSession {
    return new ClientSession(this.#terms);
  }

  /** A server for one connection. Its client's session ends with it, and then `onClose` is called. */
  connection(era: Era, session: ClientSession, onClose?: () => void): Server {
    const server = this.#createServer(era, () => session, false);
    server.onclose = () => {
      void session.end();
      onClose?.();
    };
    return server;
  }

  /**
   * A server for one request of a 2026 client over HTTP. That has no connection, so it is known by its person and
   * the name that it gives. Two copies of one app look alike, and so share a session.
   */
  request(): Server {
    const sessionOf: SessionOf = (clientName, person) => {
      const name = digestOfJson([clientName]);
      const known = this.#named.find(person, name);
      if (known) return known.session;
      const session = this.newSession();
      return this.#named.add(name, { person, session, dismiss: () => session.end() }).session;
    };
    return this.#createServer('modern', sessionOf, this.options.sessionId === undefined);
  }

  #createServer(era: Era, sessionOf: SessionOf, sharesSession: boolean): Server {
    const { host } = this.options;
    const server = new Server(IMPLEMENTATION, { capabilities: { tools: { listChanged: true } } });
    const clientOf = (ctx: ServerContext) => {
      const envelope: Record<string, unknown> = ctx.mcpReq.envelope ?? {};
      const info = envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
      const clientName = String(isRecord(info) ? info.name : 'unnamed');
      const modes = modesOf(envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities());
      const caller = callerOf(ctx);
      return { clientName, modes, caller, session: sessionOf(clientName, caller?.id) };
    };
    server.onerror = ({ message }) => this.owner.log('debug', `mcp: ${message}`);
    server.setRequestHandler('tools/list', (_request, ctx) => {
      const { session, caller } = clientOf(ctx);
      return session.use(caller, (sessionId) => ({ tools: host.tools({ sessionId }).flatMap(listed) }));
    });
    server.setRequestHandler('tools/call', ({ params }, ctx) => {
      const { clientName, modes, caller, session } = clientOf(ctx);
      const whyNotAsked = whyNoConsent(modes, caller);
      const approver = caller?.id ?? `connector ${clientName}`;
      const call = ({ signal, elicit, onProgress }: Exchange, sessionId: string) => {
        const name = this.#core.findByModelName(params.name, sessionId) ?? params.name;
        const { record, outcome } = this.#core.start(name, params.arguments ?? {}, {
          sessionId,
          sharesSession,
          caller,
          signal,
          onProgress,
          // MCP forbids asking for a secret in a form, which would pass through the client.
          takesForm: ({ fields }) => !fields.some(isSecret),
          ...(modes.form && { onInteraction: formsVia(elicit, modes.url) }),
          ...(!whyNotAsked && {
            onConsent: consentVia(elicit, approver, this.#consentTimeoutMs, this.owner.clock),
          }),
        });
        return outcome.then(
          (result) => server.projectCallToolResult(resultToMcp(result), undefined),
          (error) => failureOf(error, record, whyNotAsked),
        );
      };
      const run: Run = (exchange) => session.use(caller, (sessionId) => call(exchange, sessionId));
      return era === 'modern' ? this.rounds.serve(params.name, ctx, run) : serveAtOnce(ctx, run);
    });
    return server;
  }

  /** Calls back whenever the tools may have changed, until the returned function is called. */
  onToolsChanged(callback: () => void): () => void {
    const stops = (['tools_changed', 'provider_connected', 'provider_disconnected'] as const).map((name) =>
      this.options.host.on(name, callback),
    );
    return () => {
      for (const stop of stops) stop();
    };
  }

  close(): Promise<void> {
    this.rounds.close();
    return this.#named.close();
  }
}
