// What a failed request to a model says of the request. Endpoints share no error codes, only statuses.
import { messageOf } from '#protocol';

/** What OpenAI's chat API takes, and many that copy it. */
const COMMON_MOST_TOOLS = 128;
/** A bad key, no credit, no access, a timeout and a rate limit. */
const NOT_THE_REQUEST = new Set([401, 402, 403, 408, 429]);
const FEWER = 'Offer fewer, as with includeTools or excludeTools. Slash commands still work.';

/** Whether what the request held may be why it failed. Some local servers refuse with a 500. */
export function mayBeRefusal(error: unknown): boolean {
  const { lastError = error }: Record<string, unknown> = Object(error);
  const { statusCode, isRetryable }: Record<string, unknown> = Object(lastError);
  if (typeof statusCode !== 'number') return isRetryable !== true;
  return statusCode <= 500 && !NOT_THE_REQUEST.has(statusCode);
}

export function checkToolCount(count: number, maxTools = Infinity): void {
  if (count > maxTools)
    throw new Error(
      `This session has ${count} tools, and the model setting maxTools allows at most ${maxTools}, so the model was not asked. ${FEWER}`,
    );
}

/** Adds the number of tools to a refusal that it may have caused. It has not if `maxTools` vouches for that many. */
export function explained(error: unknown, count: number, maxTools = COMMON_MOST_TOOLS): unknown {
  if (count <= maxTools || !mayBeRefusal(error)) return error;
  const hint = `This session has ${count} tools, and many endpoints take at most ${maxTools}, which may be the cause.`;
  return new Error(`${messageOf(error)}\n${hint} ${FEWER}`, { cause: error });
}
