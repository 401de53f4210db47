const statusByCode = {
  invalid_request: 400,
  invalid_cursor: 400,
  unauthorized: 401,
  forbidden: 403,
  mcp_servers_disabled: 403,
  not_found: 404,
  unknown_session: 404,
  unknown_turn: 404,
  unknown_call: 404,
  unknown_interaction: 404,
  unknown_permission: 404,
  unknown_grant: 404,
  already_resolved: 409,
  turn_in_progress: 409,
  session_in_use: 409,
  body_too_large: 413,
  invalid_answer: 422,
  model_switch_failed: 422,
  internal_error: 500,
  store_failed: 503,
  shutting_down: 503,
} as const;

export const refusalCodes = Object.keys(statusByCode);

/** A request that was not carried out. Its message goes to the client. */
export class Refusal extends Error {
  readonly status: (typeof statusByCode)[keyof typeof statusByCode];

  constructor(
    readonly code: keyof typeof statusByCode,
    message: string,
    readonly issues?: { field?: string; message: string }[],
  ) {
    super(message);
    this.status = statusByCode[code];
  }
}

export function notFound(
  what: 'session' | 'turn' | 'call' | 'interaction' | 'permission' | 'grant',
  id: string,
): never {
  throw new Refusal(`unknown_${what}`, `There is no ${what} ${JSON.stringify(id.slice(0, 256))}.`);
}
