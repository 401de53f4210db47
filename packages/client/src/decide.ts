import { type PermissionRequest, routes } from '#contract';
import type { GrantScope } from '#protocol';
import { ServerError } from './errors.js';
import type { ClientOptions, Http, RequestOptions } from './http.js';

/** Overrides the client's own `approver` and `surface` for one answer. */
export type AnswerOptions = RequestOptions & Pick<ClientOptions, 'approver' | 'surface'>;

/** As for any answer, with a way to learn why one came too late. */
export type DecisionOptions = AnswerOptions & {
  /** Called with the server's words if the request no longer waits, such as that its caller gave up. */
  onLate?(message: string): void;
};

export type PermissionResponse =
  | 'allow'
  | 'deny'
  | {
      readonly decision: 'allow' | 'deny';
      readonly scope?: GrantScope;
      readonly sameArgs?: boolean;
      readonly reason?: string;
    };

export const answererOf = (
  { options }: Http,
  { approver = options.approver, surface = options.surface }: AnswerOptions,
) => ({ approver, surface });

/** Resolves false if the request no longer waits, or is not known to this client. */
export async function decide(
  http: Http,
  { requestId, ...about }: { readonly requestId: string } & Pick<PermissionRequest, 'sessionId' | 'isRepeat'>,
  response: PermissionResponse,
  options: DecisionOptions,
): Promise<boolean> {
  const given = typeof response === 'string' ? { decision: response } : response;
  const body = { ...answererOf(http, options), ...given, ...about };
  try {
    await http.request(routes.decide, { requestId }, { body, signal: options.signal });
    return true;
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
    if (error.code === 'already_resolved') options.onLate?.(error.message);
    if (error.code === 'already_resolved' || error.code === 'unknown_permission') return false;
    throw error;
  }
}
