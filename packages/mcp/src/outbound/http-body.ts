import type { OwnerContext } from 'capbroker/host';
import { describeLimit } from '#protocol';
import { type IncomingRequest, readBody } from '#transport';
import { type ErrorReply, INVALID_PARAMS, screen, tooManyValues } from '../screen.js';
import { refusal } from './http-sessions.js';

/** What a client has posted, or the `Response` that refuses it. What is not JSON is null, for the SDK to refuse. */
export async function messageIn(incoming: IncomingRequest, { limits, log }: OwnerContext): Promise<unknown> {
  const body = await readBody(incoming, limits.maxMessageBytes);
  if (!body) return refusal(413, `the request is over ${describeLimit(limits, 'maxMessageBytes')}`);
  const replies: ErrorReply[] = [];
  const passed = screen(body, { limits, log, answer: (reply) => replies.push(reply) });
  if (!passed) {
    const [first, second] = replies;
    if (!first) return refusal(413, tooManyValues('the request', limits));
    // A client reads the error of a call only from a response that is otherwise good.
    return Response.json(second ? replies : first, {
      status: first.error.code === INVALID_PARAMS ? 200 : 413,
    });
  }
  try {
    return JSON.parse(new TextDecoder().decode(passed));
  } catch {
    return null;
  }
}
