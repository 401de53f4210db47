export type {
  CallRecord,
  CallSummary,
  Change,
  Inbox,
  PendingInteraction,
  PendingPermission,
  PromptBlock,
  SessionConfig,
  SessionEvent,
  SessionInfo,
  Snapshot,
  TurnRecord,
} from 'capbroker/protocol/sessions';
export { NetworkError, ServerError } from './errors.js';
export type { SequenceGap } from './follow.js';
export type { ClientOptions } from './http.js';
export { OpenRequests, type PendingRequest, type Resolution } from './open-requests.js';
export { persist } from './persist.js';
export { ServerClient } from './server-client.js';
export { SessionClient } from './session-client.js';
