import type { IncomingHttpHeaders } from 'node:http';
import {
  type Caller,
  type Clock,
  callerSchema,
  describeIssues,
  type Log,
  messageOf,
  SERVER_TOKEN,
  waitAtMost,
} from '#protocol';
import { bearerOf, bearsToken } from './guard.js';

/**
 * Says who sent a request that does not bear the server's own token, or gives `false` to refuse it. `token` is the
 * bearer token, or empty if there is none. It is asked for each request, and again while a stream stays open.
 */
export type AuthenticateCaller = (request: {
  readonly token: string;
  readonly headers: Readonly<IncomingHttpHeaders>;
}) => Caller | false | undefined | Promise<Caller | false | undefined>;

/** What a server knows its callers by. */
export interface Gate {
  /** The server's own. */
  readonly token: string;
  readonly authenticate?: AuthenticateCaller | undefined;
  readonly clock: Pick<Clock, 'scheduleTimeout'>;
  readonly log: Log;
}

const AUTHENTICATE_MS = 10_000;

export function checkAuthenticate(authenticate: unknown): void {
  if (authenticate !== undefined && typeof authenticate !== 'function')
    throw new TypeError('authenticate must be a function that gives { id, roles } or false.');
}

/** A copy, so that the app cannot change who a call's caller was. Throws for what is no caller. */
function callerOf(verdict: unknown): Caller | undefined {
  if (!verdict) return undefined;
  const { data, error } = callerSchema.safeParse(verdict);
  if (!data) throw new Error(`it must give { id, roles } or false (${describeIssues(error.issues)})`);
  if (data.id === SERVER_TOKEN.id) throw new Error(`the id ${data.id} is kept for the server's own token`);
  return Object.freeze({ id: data.id, roles: Object.freeze(data.roles ?? []) });
}

/** Who sent a request, or undefined if it must be refused as unauthorized. Never rejects. */
export async function identify(
  headers: IncomingHttpHeaders,
  { token: own, authenticate, clock, log }: Gate,
): Promise<Caller | undefined> {
  if (bearsToken(headers.authorization, own)) return SERVER_TOKEN;
  if (!authenticate) return undefined;
  const token = bearerOf(headers.authorization);
  const verdict = (async () => callerOf(await authenticate({ token, headers })))();
  try {
    if (await waitAtMost(clock, verdict, AUTHENTICATE_MS, 'request')) return await verdict;
    throw new Error(`it gave no answer within ${AUTHENTICATE_MS} ms`);
  } catch (error) {
    const why = token ? messageOf(error).replaceAll(token, '[token]') : messageOf(error);
    log('error', `authenticate failed, so a request was refused: ${why}`);
    return undefined;
  }
}
