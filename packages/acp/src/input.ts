// The editor's messages, on their way to the SDK.
import type { Readable } from 'node:stream';
import { DEFAULT_MAX_MESSAGE_BYTES, RequestError } from '@agentclientprotocol/sdk';
import { hasTooManyValues, type Log, quoteInexact, rpcHeadOf, Splitter } from '#protocol';

/** What the SDK takes, with a line break of two bytes. */
const LINE_ROOM = {
  bytes: DEFAULT_MAX_MESSAGE_BYTES + 2,
  complaint: `a line from the editor is over ${DEFAULT_MAX_MESSAGE_BYTES} bytes`,
};
/**
 * Far below a host's `maxValues`, since the SDK describes every fault of a message, at many kilobytes each.
 * It is room for a prompt of a thousand blocks, of any length.
 */
const MOST_VALUES = 20_000;
const TOO_MANY = `the message holds more than ${MOST_VALUES} values`;

/** Whole lines. Throws at one that outgrows its room, which ends the connection. */
async function* linesOf(input: Readable): AsyncGenerator<Buffer> {
  const lines = new Splitter(LINE_ROOM);
  for await (const chunk of input) yield* lines.push(Buffer.from(chunk));
  yield lines.rest.take();
}

/** A number in an answer that parsing would change is made a string, which no field for numbers takes. */
const exact = (line: Buffer) => (rpcHeadOf(line).isReply ? Buffer.from(quoteInexact(line.toString())) : line);

/** A request with too many values is answered with an error, and a reply gives way to one. */
async function* screened(input: Readable, answer: (line: string) => void, log: Log): AsyncGenerator<Buffer> {
  for await (const line of linesOf(input)) {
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
