export { type Answer, type AnswerInput, checkAnswer, type FieldValue } from './answers.js';
export type { AuditEntry, AuditOutcome, AuditQuery } from './audit.js';
export type { CancelTimer, Clock, ScheduleTimeout, TimerPurpose } from './clock.js';
export type { Encoding } from './codec/codec.js';
export { fromJson, toJson } from './codec/json.js';
export { decodeMessage, encodeFrame } from './codec/messages.js';
export {
  CapabilityError,
  ConnectionError,
  type ErrorCode,
  NotBegunError,
  OutcomeUnknownError,
  type Ran,
  type UnknownReason,
} from './errors.js';
export type { Field, FieldInput } from './fields.js';
export type { Form, FormRequest, Requester } from './forms.js';
export {
  type HostFrame,
  hostFrameSchema,
  type Progress,
  type ProviderFrame,
  providerFrameSchema,
  type RawFrame,
} from './frames.js';
export type { Issue } from './issues.js';
export { defaultLimits, type Limits } from './limits.js';
export { PROTOCOL_VERSION } from './link/link-frames.js';
export type { Logger } from './logger.js';
export type { Affinity, HostPathAccess, JsonSchema, RefusedTool, ToolDescriptor } from './offers.js';
export type { Caller } from './people.js';
export type { Grant, GrantScope, PermissionEnding, PermissionMode } from './permissions.js';
export { resultText } from './result-text.js';
export type { ContentBlock, ToolResult } from './results.js';
