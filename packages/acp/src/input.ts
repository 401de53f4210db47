// The editor's messages, on their way to the SDK.
import type { Readable } from 'node:stream';
import { DEFAULT_MAX_MESSAGE_BYTES, RequestError } from '@agentclientprotocol/sdk';
import { hasTooManyValues, type Log, quoteInexact, rpcHeadOf } from '#protocol';

const NEWLINE = 0x0a;
/** What the SDK takes, with a line break of two bytes. */
const LONGEST_LINE = DEFAULT_MAX_MESSAGE_BYTES + 2;
/**
 * Far below a host's `maxValues`, since the SDK describes every fault of a message, at many kilobytes each.
 * It is room for a prompt of a thousand blocks, of any length.
 */
const MOST_VALUES = 20_000;
const TOO_MANY = `the message holds more than ${MOST_VALUES} values`;

/** Whole lines. One that outgrows the SDK's limit is handed over unfinished, for the SDK to refuse. */
async function* linesOf(input: Readable): AsyncGenerator<Buffer> {
  const pieces: Buffer[] = [];
  let length = 0;
  for await (const chunk of input) {
    let rest: Buffer = Buffer.from(chunk);
    while (rest.length > 0) {
      const piece = rest.subarray(0, rest.indexOf(NEWLINE) + 1 || rest.length);
      rest = rest.subarray(piece.length);
      pieces.push(piece);
      length += piece.length;
      if (piece.at(-1) !== NEWLINE && length <= LONGEST_LINE) continue;
      length = 0;
      yield Buffer.concat(pieces.splice(0));
    }
  }
  yield Buffer.concat(pieces);
}

/** A number in an answer that parsing would change is made a string, which no field for numbers takes. */
const exact = (line: Buffer) => (rpcHeadOf(line).isReply ? Buffer.from(quoteInexact(line.toString())) : line);

/** A request with too many values is answered with an error, and a reply gives way to one. */
async function* screened(input: Readable, answer: (line: string) => void, log: Log): AsyncGenerator<Buffer> {
  for await (const line of linesOf(input)) {
    if (line.length > LONGEST_LINE) return yield line;
    if (!hasTooManyValues(line, MOST_VALUES)) {
      yield exact(line);
      continue;
    }
    log('warn', `refused: ${TOO_MANY}`);
    const { id, isReply } = rpcHeadOf(line);
    if (id === undefined) continue;
    const error = RequestError.invalidRequest({ code: 'limit_exceeded' }, TOO_MANY).toErrorResponse();
    const refusal = `${JSON.stringify({ jsonrpc: '2.0', id, error })}\n`;
    if (isReply) yield Buffer.from(refusal);
    else answer(refusal);
  }
}

/** The input, less the messages that hold too many values. `answer` writes a line to the editor. */
export function screenedInput(
  input: Readable,
  answer: (line: string) => void,
  log: Log,
): ReadableStream<Uint8Array> {
  const lines = screened(input, answer, log);
  return new ReadableStream({
    async pull(stream) {
      const { done, value } = await lines.next();
      if (done) stream.close();
      else stream.enqueue(value);
    },
    cancel: () => void input.destroy(),
  });
}
