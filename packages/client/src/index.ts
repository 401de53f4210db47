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
export { isPassing, NetworkError, ServerError } from './errors.js';
export type { SequenceGap } from './follow.js';
export type { ClientOptions } from './http.js';
export { ServerClient } from './server-client.js';
export { SessionClient } from './session-client.js';
