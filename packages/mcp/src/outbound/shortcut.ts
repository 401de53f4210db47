// The SDK checks a request and its result against its schemas eight times over, which costs more than the call itself.
import {
  type CallToolResult,
  isJSONRPCNotification,
  isSpecType,
  type RequestId,
} from '@modelcontextprotocol/server';
import { Abortable, CallTable, isRecord, messageOf } from '#protocol';
import { isPlainCall, isPlainResult, type PlainCall } from '../plain.js';
import { replySchema } from './asking.js';
import type { ToolCalls } from './call-tool.js';
import { type Exchange, progressTo } from './exchange.js';
import type { FaithfulServer } from './offerings/errors.js';
import type { Peer } from './offerings/peer.js';
import type { RequestContext, Serving } from './serving.js';
import { ToolRequest } from './tool-request.js';

function parse(line: Buffer): unknown {
  try {
    return JSON.parse(line.toString());
  } catch {
    return undefined;
  }
}

function cancelledBy(message: unknown): RequestId | undefined {
  if (!isRecord(message) || message.method !== 'notifications/cancelled') return undefined;
  return isJSONRPCNotification(message) && isSpecType.CancelledNotification(message)
    ? message.params.requestId
    : undefined;
}

class OpenCall extends Abortable implements Exchange {
  constructor(
    readonly elicit: Exchange['elicit'],
    readonly onProgress: Exchange['onProgress'],
  ) {
    super();
  }

  abandon(): void {
    Abortable.abort(this);
  }
}

/** Serves the plain calls of a 2025 client on a pair of streams, beside its server. The replies are that server's. */
export class Shortcut {
  readonly #open = new CallTable<OpenCall, RequestId | undefined>();
  /** The server takes up a message some time after it is given one, and no call may overtake that. */
  #isServerBusy = false;

  constructor(
    private readonly serving: Serving & { readonly server: FaithfulServer },
    private readonly calls: ToolCalls,
    private readonly peer: Peer,
    private readonly write: (line: string) => void,
  ) {}

  /** False if the line is for the server. */
  takes(line: Buffer): boolean {
    const { server } = this.serving;
    const message = parse(line);
    const isReady = !this.#isServerBusy && server.transport && server.getNegotiatedProtocolVersion();
    if (isReady && isPlainCall(message) && !this.#open.has(message.id)) {
      this.#serve(message).catch((error) => this.serving.owner.log('debug', `mcp: ${messageOf(error)}`));
      return true;
    }
    this.#open.get(cancelledBy(message))?.abandon();
    if (!this.#isServerBusy)
      setImmediate(() => {
        this.#isServerBusy = false;
      });
    this.#isServerBusy = true;
    return false;
  }

  close(): void {
    for (const open of this.#open.all()) open.abandon();
  }

  async #serve({ id, params }: PlainCall): Promise<void> {
    const { serving, calls, peer } = this;
    const { server } = serving;
    const ctx: RequestContext = { mcpReq: { _meta: params._meta, notify: this.#notify } };
    const request = new ToolRequest(serving, ctx, params);
    const open = new OpenCall(this.#elicit, progressTo(ctx));
    const run = () => calls.call(request, open);
    let outcome: { result: CallToolResult } | { error: object };
    this.#open.set(id, open);
    try {
      // All goes down one stream, so once the connection hears its session's logs, a call needs no ear of its own.
      const result = await (peer.isTunedTo(request.client.session) ? run() : peer.hearing(ctx, run));
      outcome = { result: isPlainResult(result) ? result : server.checked(result) };
    } catch (error) {
      outcome = { error: server.errorOf(error) };
    }
    this.#open.delete(id);
    if (!Abortable.isAborted(open)) this.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...outcome })}\n`);
  }

  readonly #notify: RequestContext['mcpReq']['notify'] = (notice) => this.serving.server.notification(notice);

  readonly #elicit: Exchange['elicit'] = (params, signal, timeout) =>
    this.serving.server.request({ method: 'elicitation/create', params }, replySchema, { signal, timeout });
}
