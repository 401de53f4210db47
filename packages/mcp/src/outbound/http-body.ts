import type { OwnerContext } from 'capbroker/host';
import { describeLimit } from '#protocol';
import { type IncomingRequest, readBody } from '#transport';
import { screen, tooManyValues } from '../screen.js';
import { refusal } from './http-sessions.js';

/** What a client has posted, or the `Response` that refuses it. What is not JSON is null, for the SDK to refuse. */
export async function messageIn(incoming: IncomingRequest, { limits, log }: OwnerContext): Promise<unknown> {
  const body = await readBody(incoming, limits.maxMessageBytes);
  if (!body) return refusal(413, `the request is over ${describeLimit(limits, 'maxMessageBytes')}`);
  let refused: Response | undefined;
  const answer = (reply: object) => {
    refused = Response.json(reply, { status: 413 });
  };
  const passed = screen(body, { limits, log, answer });
  if (!passed) return refused ?? refusal(413, tooManyValues('the request', limits));
  try {
    return JSON.parse(new TextDecoder().decode(passed));
  } catch {
    return null;
  }
}
