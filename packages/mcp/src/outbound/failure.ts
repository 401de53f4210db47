// A call that failed, as its MCP client is told of it.
import { type CallToolResult, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { RecordedCall } from '#host';
import { CapabilityError } from '#protocol';
import { ACCOUNT, asGivenIn } from '../meta.js';

const ADVICE = {
  no: 'The tool did not run.',
  yes: 'The tool ran, and may have done part of its work.',
  maybe: 'The outcome is unknown. Do not retry blindly: first check whether it took effect.',
};

/** The host's remedy for a call with nobody to ask is an option of the library. A gateway's is an inbox. */
export const messageForClient = ({ code, message }: CapabilityError): string =>
  code === 'denied'
    ? message.replace(
        'set onPermission',
        'give the gateway an inbox, with `capbroker serve` or `capbroker mcp --inspect`',
      )
    : message;

/** How a call was judged, where that is known. */
export type Judged = Partial<Pick<RecordedCall, 'decision' | 'asked'>>;

/** `whyNotAsked` says why this client is never asked for consent, if it never is. */
function noteOn({ decision, asked }: Judged, whyNotAsked: string | undefined): string | undefined {
  if (decision?.ending !== 'unattended') return undefined;
  return asked?.approvers
    ? `This call needs the approval of ${asked.approvers.join(' or ')}, and an MCP client cannot give that.`
    : whyNotAsked;
}

/** Throws what is a JSON-RPC error: an unknown tool, or the error that the tool's own MCP server replied with. */
export function failureOf(error: unknown, call: Judged, whyNotAsked: string | undefined): CallToolResult {
  if (!(error instanceof CapabilityError)) throw error;
  const { code, ran, message } = error;
  if (code === 'unknown_tool') throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  const own = code === 'provider_failed' ? asGivenIn(error.cause) : undefined;
  if (typeof own?.code === 'number' && Number.isSafeInteger(own.code) && typeof own.message === 'string')
    throw new ProtocolError(own.code, own.message, own.data);
  const text = [`${messageForClient(error)} (${code})`, ADVICE[ran], noteOn(call, whyNotAsked)]
    .filter(Boolean)
    .join('\n');
  return { isError: true, content: [{ type: 'text', text }], _meta: { [ACCOUNT]: { code, ran } } };
}
