export { Abortable, onAbort } from './abortable.js';
export { type Answer, type AnswerInput, answerSchema, checkAnswer, type FieldValue } from './answers.js';
export type { Budget } from './budget.js';
export { CallTable } from './call-table.js';
export { Assembly } from './chunks/assembly.js';
export { chunkSize, slices, splitResult } from './chunks/split.js';
export { addChunk, checkEnd, startTransfer, type Transfer } from './chunks/transfer.js';
export {
  backoffMs,
  type CancelTimer,
  type Clock,
  pause,
  type ScheduleTimeout,
  schedulePeerTimeout,
  systemClock,
  type TimerPurpose,
  waitAtMost,
} from './clock.js';
export { coalesced } from './coalesced.js';
export { fromBase64, toBase64 } from './codec/bytes.js';
export type { Encoding } from './codec/codec.js';
export { fromJson, toJson } from './codec/json.js';
export { decodeMessage, encodeFrame } from './codec/messages.js';
export { argumentsText, askerOf, inertLines, shorten } from './display.js';
export {
  CapabilityError,
  ConnectionError,
  clip,
  type ErrorCode,
  errorFor,
  type Failure,
  messageOf,
  OutcomeUnknownError,
  type Ran,
  ranOf,
  type UnknownReason,
  UnsendableError,
} from './errors.js';
export { checkValue } from './field-values.js';
export { jsonSchemaOfFields } from './fields-schema.js';
export {
  type Field,
  type FieldInput,
  type Form,
  type FormRequest,
  formRequestSchema,
  parseFormRequest,
  type Requester,
} from './forms.js';
export {
  type FrameOf,
  type HostFrame,
  hostFrameSchema,
  isKnownKind,
  type Progress,
  type ProviderFrame,
  parseHostFrame,
  parseProviderFrame,
  providerFrameSchema,
  type RawFrame,
  type RegisterFrame,
  registerFrameSchema,
} from './frames.js';
export { createIdSource, randomId } from './ids.js';
export { describeIssues, type Issue } from './issues.js';
export {
  DEFAULT_TIMEOUT_MS,
  defaultLimits,
  describeLimit,
  isLimitName,
  type Limits,
  resolveLimits,
} from './limits.js';
export type { Channel, ChannelListener } from './link/channel.js';
export { goodbyeOf, Handshake } from './link/handshake.js';
export { Link, oversized } from './link/link.js';
export {
  controlFrameSchema,
  type Hello,
  helloSchema,
  PROTOCOL_VERSION,
  type Welcome,
  welcomeSchema,
} from './link/link-frames.js';
export { SENT } from './link/outbox.js';
export { Queue } from './link/queue.js';
export { cannotListen, type HttpOptions, httpAccess, urlOf } from './listening.js';
export { inert, type Log, type Logger, logTo } from './logger.js';
export {
  type Affinity,
  checkTool,
  type HostPathAccess,
  type JsonSchema,
  providerNameSchema,
  type RefusedTool,
  type ToolDescriptor,
} from './offers.js';
export type { AuditEntry, Grant, GrantScope, PermissionEnding, PermissionMode } from './permissions.js';
export { ReleaseCoordinator } from './release.js';
export { bearsToken, checkRules, isLoopback, type RequestRules, refusalOfRequest } from './request-guard.js';
export { blockText, resultText } from './result-text.js';
export { type ContentBlock, resultSchema, type ToolResult } from './results.js';
export { fieldsFromJsonSchema } from './schema-fields.js';
export { bytesOf, isRecord, toWireValue, weigh } from './values.js';
export { VERSION } from './version.js';
