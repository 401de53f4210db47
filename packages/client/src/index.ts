export type {
  CallRecord,
  CallSummary,
  Change,
  FailureRecord,
  HealthRecord,
  Inbox,
  PendingInteraction,
  PendingPermission,
  PromptBlock,
  PromptInput,
  ProviderRecord,
  SessionConfig,
  SessionEvent,
  SessionInfo,
  Snapshot,
  StopReason,
  ToolRecord,
  TurnRecord,
} from '#contract';
export { answerPrompts, type WindowPrompts } from './answer-prompts.js';
export { NetworkError, ServerError } from './errors.js';
export type { SequenceGap } from './follow.js';
export type { ClientOptions } from './http.js';
export { OpenRequests, type PendingRequest, type Resolution } from './open-requests.js';
export { persist } from './persist.js';
export { ServerClient } from './server-client.js';
export { SessionClient } from './session-client.js';
