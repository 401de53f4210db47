// What the other packages may use, as `#protocol`. Only what index.ts exports is public.

export { Abortable, onAbort, whenAborted } from './abortable.js';
export { answerSchema } from './answers.js';
export { auditFilters, checkAuditQuery, DECIDERS, KNOWN_FILTERS, matchesAudit } from './audit.js';
export type { Budget } from './budget.js';
export { CallTable } from './call-table.js';
export { check, isLight, listOf, STOP_EARLY } from './check.js';
export { Assembly } from './chunks/assembly.js';
export { fillsLargeBuffer, free, handedOver, joinedMessage, spent } from './chunks/spent.js';
export { chunkSize, slices, splitResult } from './chunks/split.js';
export { addChunk, checkEnd, startTransfer, type Transfer } from './chunks/transfer.js';
export { backoffMs, pause, schedulePeerTimeout, systemClock, waitAtMost } from './clock.js';
export { coalesced } from './coalesced.js';
export { fromBase64, toBase64 } from './codec/bytes.js';
export { MalformedBytes, type Steps } from './codec/codec.js';
export { codecs } from './codec/messages.js';
export { Pile, type Room, Splitter } from './codec/splitter.js';
export { hasTooManyValues, JsonCounter, rpcHeadOf } from './codec/value-count.js';
export { contain } from './contain.js';
export {
  clip,
  DetailedError,
  errorFor,
  type Failure,
  isErrorCode,
  isUnknownReason,
  jsonFaultOf,
  messageOf,
  NotBegunError,
  Refused,
  ranOf,
  UnsendableError,
  unsendable,
} from './errors.js';
export { endOfString, isNotFinite, quoteInexact, respell, search, whyInexact } from './exact-numbers.js';
export { checkValue } from './field-values.js';
export { fieldSchema, isSecret } from './fields.js';
export { jsonSchemaOfFields } from './fields-schema.js';
export { formRequestSchema, parseFormRequest } from './forms.js';
export {
  type FrameOf,
  isKnownKind,
  parseHostFrame,
  parseProviderFrame,
  type RegisterFrame,
  registerFrameSchema,
} from './frames.js';
export { joinGroup } from './groups.js';
export { createIdSource, newEpoch, randomId } from './ids.js';
export { imageTypeOf, isModelImageType } from './image-types.js';
export * from './index.js';
export type { Below, Bytes, ContentOf, Depth, Nothing, SideOf, WholeResult } from './inferred.js';
export { describeIssues } from './issues.js';
export { text } from './lean-schemas.js';
export {
  ANY_DEPTH,
  DEEPEST,
  DEFAULT_TIMEOUT_MS,
  describeLimit,
  isLimitName,
  resolveLimits,
} from './limits.js';
export type { Channel, ChannelListener } from './link/channel.js';
export { goodbyeOf, Handshake } from './link/handshake.js';
export { Link, oversized } from './link/link.js';
export {
  controlFrameSchema,
  type Hello,
  helloSchema,
  type Welcome,
  welcomeSchema,
} from './link/link-frames.js';
export { SENT } from './link/outbox.js';
export { type OpenPort, openPort, type Port, type PortLike } from './link/port.js';
export { Queue } from './link/queue.js';
export { inert, type Log, logTo } from './logger.js';
export { MASK, type Marks, mapMembers, marksOfPath, marksOfSchema, masked } from './marks.js';
export { nextTurn } from './next-turn.js';
export { checkTool, idSchema, providerNameSchema, refusedToolSchema } from './offers.js';
export {
  type ApprovalTerms,
  callerSchema,
  hasRight,
  rolesSchema,
  SERVER_TOKEN,
  whyNotApprover,
} from './people.js';
export { ReleaseCoordinator } from './release.js';
export { resembles, seemsToRestrict, seemsToRestrictServers } from './restricting-keys.js';
export { blockText } from './result-text.js';
export { resultSchema } from './results.js';
export { dropFlawedKeywords, isPattern } from './schema-check.js';
export { fieldsFromJsonSchema } from './schema-fields.js';
export { openSource } from './stream-source.js';
export { bytesOf, copyOf, isRecord, toWireValue, weigh } from './values.js';
export { VERSION } from './version.js';
