import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  isSpecType,
  type Tool as McpTool,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { type Host, modelSafeName, type OwnerContext, type ToolInfo } from 'capbroker/host';
import { type Core, coreOf, digestOfJson } from '#host';
import { CapabilityError, isRecord, randomId } from '#protocol';
import { resultToMcp } from '../content.js';
import { IMPLEMENTATION, NO_TIMEOUT } from '../sdk.js';
import { consentVia, formsVia, modesOf, replySchema } from './asking.js';
import { onAbandon, progressTo, type Run } from './exchange.js';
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
  /** How long a call waits for a 2026 client to bring a form's answer, since one that has left gives no sign. Default: 24 h. */
  readonly abandonedMs?: number;
}

type Era = 'legacy' | 'modern';

const ADVICE = {
  no: 'The tool did not run.',
  yes: 'The tool ran, and may have done part of its work.',
  maybe: 'The outcome is unknown. Do not retry blindly: first check whether it took effect.',
};
const CANNOT_ELICIT = 'This MCP client did not declare elicitation, so it could not be asked for permission.';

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

function failureOf(error: unknown, wentUnasked: boolean): CallToolResult {
  if (!(error instanceof CapabilityError)) throw error;
  const { code, ran, message } = error;
  if (code === 'unknown_tool') throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  const text = [`${message} (${code})`, ADVICE[ran], ...(wentUnasked ? [CANNOT_ELICIT] : [])].join('\n');
  return { isError: true, content: [{ type: 'text', text }], _meta: { 'capbroker/error': { code, ran } } };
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
  readonly #id = randomId(8);
  readonly #core: Core;
  readonly #rounds: Rounds;
  readonly #consentTimeoutMs: number;

  constructor(
    private readonly options: McpOptions,
    private readonly owner: OwnerContext,
  ) {
    const { consentTimeoutMs = 120_000, abandonedMs = 24 * 3_600_000 } = options;
    if (![consentTimeoutMs, abandonedMs].every((ms) => typeof ms === 'number' && ms > 0))
      throw new RangeError('consentTimeoutMs and abandonedMs must be positive numbers of milliseconds.');
    this.#core = coreOf(options.host, 'Serving MCP');
    this.#consentTimeoutMs = Math.min(consentTimeoutMs, NO_TIMEOUT);
    this.#rounds = new Rounds(owner.clock, abandonedMs);
  }

  /** A server for one connection. Its client's session ends with it, and then `onClose` is called. */
  connection(era: Era, onClose?: () => void): Server {
    const { host, sessionId: given } = this.options;
    const sessionId = given ?? `mcp-${randomId(8)}`;
    const server = this.#createServer(era, () => sessionId);
    server.onclose = () => {
      if (given === undefined) host.endSession(sessionId);
      onClose?.();
    };
    return server;
  }

  /** A server for one request of a 2026 client over HTTP. That has no connection, so it is known by its name. */
  request(): Server {
    return this.#createServer(
      'modern',
      (clientName) => this.options.sessionId ?? this.#sessionOf(clientName),
    );
  }

  #sessionOf(clientName: string): string {
    return `mcp-${digestOfJson([this.#id, clientName]).slice(0, 16)}`;
  }

  #createServer(era: Era, sessionOf: (clientName: string) => string): Server {
    const { host } = this.options;
    const server = new Server(IMPLEMENTATION, { capabilities: { tools: { listChanged: true } } });
    const clientOf = ({ mcpReq }: ServerContext) => {
      const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
      const info = envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
      const clientName = String(isRecord(info) ? info.name : 'unnamed');
      const modes = modesOf(envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities());
      return { clientName, modes, sessionId: sessionOf(clientName) };
    };
    server.onerror = ({ message }) => this.owner.log('debug', `mcp: ${message}`);
    server.setRequestHandler('tools/list', (_request, ctx) => ({
      tools: host.tools(clientOf(ctx)).flatMap(listed),
    }));
    server.setRequestHandler('tools/call', ({ params }, ctx) => {
      const { clientName, modes, sessionId } = clientOf(ctx);
      const run: Run = ({ signal, elicit, onProgress }) => {
        const asking = modes.form && {
          onInteraction: formsVia(elicit, modes.url),
          onConsent: consentVia(elicit, clientName, this.#consentTimeoutMs, this.owner.clock),
        };
        const name = this.#core.findByModelName(params.name, sessionId) ?? params.name;
        const { record, outcome } = this.#core.start(name, params.arguments ?? {}, {
          sessionId,
          signal,
          onProgress,
          ...asking,
        });
        return outcome.then(
          (result) => server.projectCallToolResult(resultToMcp(result), undefined),
          (error) => failureOf(error, record.decision?.ending === 'unattended'),
        );
      };
      return era === 'modern' ? this.#rounds.serve(params.name, ctx, run) : serveAtOnce(ctx, run);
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

  close(): void {
    this.#rounds.close();
  }
}
