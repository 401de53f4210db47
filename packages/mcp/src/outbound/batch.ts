// Only the revision 2025-03-26 has batches. On a pair of streams they are refused, so that nobody waits for a reply. Pure.
import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { hasTooManyValues, isRecord } from '#protocol';

const error = {
  code: ProtocolErrorCode.InvalidRequest,
  message: 'A JSON-RPC batch is not taken here, and none of it ran. Send each message on a line of its own.',
};
const BLANKS = [...Buffer.from(' \t\r\n')];
const OPENING = 0x5b;

function requestIdsIn(json: Buffer): unknown[] {
  try {
    const messages: unknown[] = JSON.parse(json.toString());
    return messages
      .map((one) => isRecord(one) && 'method' in one && one.id)
      .filter((id) => typeof id === 'string' || typeof id === 'number');
  } catch {
    return [];
  }
}

/** The reply to a line that is a batch. Undefined for any other line. */
export function refusalOfBatch(line: Buffer, maxValues: number): string | undefined {
  if (line.find((byte) => !BLANKS.includes(byte)) !== OPENING) return undefined;
  const ids = hasTooManyValues(line, maxValues) ? [] : requestIdsIn(line);
  const replyTo = (id: unknown) => ({ jsonrpc: '2.0', id, error });
  return JSON.stringify(ids.length > 0 ? ids.map(replyTo) : replyTo(null));
}
