// A resource or a prompt has no `isError`, so whatever goes wrong with one is a JSON-RPC error.
import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Transport,
} from '@modelcontextprotocol/server';
import { CapabilityError, messageOf } from '#protocol';
import { messageForClient } from '../failure.js';
import type { Era } from '../serving.js';

/** The SDK would send a 2025 client the 2026 code for a missing resource. It leaves this one alone. */
const MISSING_IN_TRANSIT = -9_032_002;

export const notFound = (uri: string) =>
  new ProtocolError(ProtocolErrorCode.ResourceNotFound, `Resource not found: ${uri}`, { uri });

export const badParams = (message: string) => new ProtocolError(ProtocolErrorCode.InvalidParams, message);

export function refusalFor(era: Era, error: unknown): unknown {
  if (error instanceof CapabilityError) {
    const { code, ran } = error;
    const number = code === 'denied' ? ProtocolErrorCode.InvalidRequest : ProtocolErrorCode.InternalError;
    return new ProtocolError(number, `${messageForClient(error)} (${code})`, {
      'capbroker/error': { code, ran },
    });
  }
  const isMissing = error instanceof ProtocolError && error.code === ProtocolErrorCode.ResourceNotFound;
  return isMissing && era === 'legacy'
    ? new ProtocolError(MISSING_IN_TRANSIT, error.message, error.data)
    : error;
}

/** A server that gives a missing resource the code that `refusalFor` meant. */
export class FaithfulServer extends Server {
  override connect(transport: Transport): Promise<void> {
    const send = transport.send.bind(transport);
    transport.send = (message, options) =>
      send(
        'error' in message && message.error.code === MISSING_IN_TRANSIT
          ? { ...message, error: { ...message.error, code: ProtocolErrorCode.ResourceNotFound } }
          : message,
        options,
      );
    return super.connect(transport);
  }

  /** A tool's result, as it would send it. Throws as it would for one that MCP cannot carry. */
  checked(result: CallToolResult): CallToolResult {
    const outcome = this._wireCodec().validateResult('tools/call', result);
    if (outcome.ok) return outcome.value;
    throw badParams(
      `Invalid tools/call result: ${outcome.reason === 'invalid' ? outcome.message : outcome.reason}`,
    );
  }

  /** What it would send for a handler's throw. */
  errorOf(thrown: unknown): { code: number; message: string; data: unknown } {
    const { code, data }: { code?: unknown; data?: unknown } = thrown instanceof ProtocolError ? thrown : {};
    const number = Number.isSafeInteger(code) ? Number(code) : ProtocolErrorCode.InternalError;
    const message = thrown instanceof Error ? thrown.message : messageOf(thrown);
    return { code: this._wireCodec().encodeErrorCode(number), message, data };
  }
}
