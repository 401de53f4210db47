// The SDK parses whatever it is given, so a message with too many values, or with a number that parsing would change,
// is stopped on its way there.
import { describeLimit, hasTooManyValues, type Limits, type Log, rpcHeadOf } from '#protocol';
import { inexactCalls } from './exact-calls.js';

const INVALID_REQUEST = -32600;
export const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;

export interface ErrorReply {
  readonly jsonrpc: '2.0';
  readonly id: string | number;
  readonly error: { readonly code: number; readonly message: string };
}

/** One side of a connection, as far as screening needs it. */
export interface Screening {
  readonly limits: Limits;
  readonly log: Log;
  /** Sends the refusal of a request back to its sender. */
  answer(reply: ErrorReply): void;
}

/** For a side whose refusals go back by a transport's `send`. One that cannot be sent has nobody left to hear it. */
export function screeningOf(
  { limits, log }: Pick<Screening, 'limits' | 'log'>,
  send: (reply: ErrorReply) => Promise<void>,
): Screening {
  return { limits, log, answer: (reply) => void send(reply).catch(() => {}) };
}

export const tooManyValues = (what: string, limits: Limits): string =>
  `${what} holds more than ${describeLimit(limits, 'maxValues')}`;

/**
 * Deals with a message that is over the limit, so that only its own exchange fails. A request is answered, and
 * a reply gives way to the error that is returned. Nothing waits for anything else.
 */
export function refuse(json: Buffer, { limits, log, answer }: Screening): Buffer | undefined {
  const { id, isReply } = rpcHeadOf(json);
  const errorOf = (code: number, what: string) => ({ code, message: tooManyValues(what, limits) });
  log('warn', tooManyValues('a message was refused: it', limits));
  if (id === undefined) return undefined;
  if (isReply)
    return Buffer.from(
      `${JSON.stringify({ jsonrpc: '2.0', id, error: errorOf(INTERNAL_ERROR, 'the reply') })}\n`,
    );
  answer({ jsonrpc: '2.0', id, error: errorOf(INVALID_REQUEST, 'the request') });
  return undefined;
}

/** What the SDK may parse: the message itself, an error in its place, or nothing. */
export function screen(json: Buffer, screening: Screening): Buffer | undefined {
  if (hasTooManyValues(json, screening.limits.maxValues)) return refuse(json, screening);
  const found = inexactCalls(json.toString());
  if (!found) return json;
  if ('respelled' in found) return Buffer.from(`${found.respelled}\n`);
  for (const id of found.ids)
    screening.answer({ jsonrpc: '2.0', id, error: { code: INVALID_PARAMS, message: found.refusal } });
  return undefined;
}
