// The SDK checks a reply against its schemas four times over, which costs more than all else that a call does here.
import {
  type CallToolRequestParams,
  type CallToolResult,
  Client,
  type JSONRPCMessage,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  type Transport,
} from '@modelcontextprotocol/client';
import { Abortable, CallTable } from '#protocol';
import { isPlainResult } from '../plain.js';

/** The SDK counts its own requests from 0. These stay clear of them, and within 32 bits. */
const FIRST_ID = 2 ** 30;

export const CANCELLED = 'The call was cancelled.';

/** A client that lends its own check of a result. */
export class CheckingClient extends Client {
  checked(result: unknown): CallToolResult {
    const codec = this._wireCodec();
    const decoded = codec.decodeResult('tools/call', result);
    const outcome = codec.validateResult('tools/call', decoded.kind === 'complete' ? decoded.result : result);
    if (outcome.ok) return outcome.value;
    const why = outcome.reason === 'invalid' ? outcome.message : outcome.reason;
    throw new SdkError(SdkErrorCode.InvalidResult, `Invalid result for tools/call: ${why}`);
  }
}

interface Waiter {
  readonly id: number;
  resolve(result: CallToolResult): void;
  reject(error: unknown): void;
  unwatch(): void;
}

/** Calls the tools of a 2025 server on a child's pipes, beside its client. A call ends as `client.callTool` would. */
export class Shortcut {
  readonly #waiting = new CallTable<Waiter, unknown>();
  #nextId = FIRST_ID;

  /** The client must have connected. */
  constructor(
    private readonly client: CheckingClient,
    private readonly transport: Transport,
  ) {
    const { onmessage, onclose } = transport;
    transport.onmessage = (message, extra) => this.#takes(message) || onmessage?.(message, extra);
    transport.onclose = () => {
      onclose?.();
      for (const { id } of this.#waiting.all())
        this.#take(id)?.reject(new SdkError(SdkErrorCode.ConnectionClosed, 'Connection closed'));
    };
  }

  /** The connection must be open, and the context not yet aborted. */
  call(params: CallToolRequestParams, context: { readonly signal: AbortSignal }): Promise<CallToolResult> {
    const id = this.#nextId++;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, {
        id,
        resolve,
        reject,
        unwatch: Abortable.watch(context, () => this.#cancel(id)),
      });
      this.transport
        .send({ method: 'tools/call', params, jsonrpc: '2.0', id })
        .catch((error) => this.#take(id)?.reject(error));
    });
  }

  #cancel(requestId: number): void {
    this.transport
      .send({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId, reason: CANCELLED } })
      .catch(() => {});
    this.#take(requestId)?.reject(new SdkError(SdkErrorCode.RequestTimeout, CANCELLED));
  }

  #takes(message: JSONRPCMessage): boolean {
    if ('method' in message) return false;
    const waiter = this.#take(message.id);
    if (!waiter) return false;
    try {
      if ('error' in message)
        throw ProtocolError.fromError(message.error.code, message.error.message, message.error.data);
      waiter.resolve(isPlainResult(message.result) ? message.result : this.client.checked(message.result));
    } catch (error) {
      waiter.reject(error);
    }
    return true;
  }

  #take(id: unknown): Waiter | undefined {
    const waiter = this.#waiting.get(id);
    this.#waiting.delete(id);
    waiter?.unwatch();
    return waiter;
  }
}
