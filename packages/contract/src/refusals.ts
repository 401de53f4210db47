/** Every `code` of a refused request, with its HTTP status. */
export const statusByCode = {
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
  call_id_in_use: 409,
  session_in_use: 409,
  body_too_large: 413,
  invalid_answer: 422,
  model_switch_failed: 422,
  internal_error: 500,
  store_failed: 503,
  shutting_down: 503,
} as const;

export type RefusalCode = keyof typeof statusByCode;
