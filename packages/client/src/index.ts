export type {
  CallRecord,
  CallSummary,
  Change,
  FailureRecord,
  Inbox,
  PendingInteraction,
  PendingPermission,
  PromptBlock,
  ProviderRecord,
  SessionConfig,
  SessionEvent,
  SessionInfo,
  Snapshot,
  StopReason,
  ToolRecord,
  TurnRecord,
} from '#contract';
export { NetworkError, ServerError } from './errors.js';
export type { SequenceGap } from './follow.js';
export type { ClientOptions } from './http.js';
export { OpenRequests, type PendingRequest, type Resolution } from './open-requests.js';
export { persist } from './persist.js';
export { ServerClient } from './server-client.js';
export { SessionClient } from './session-client.js';
