export * from 'capbroker/host';
export {
  type Answer,
  type AnswerInput,
  type AuditEntry,
  type Caller,
  CapabilityError,
  ConnectionError,
  type ContentBlock,
  type ErrorCode,
  type Field,
  type FieldInput,
  type Form,
  type Grant,
  type Limits,
  type Logger,
  NotBegunError,
  OutcomeUnknownError,
  type Progress,
  type Ran,
  type ScheduleTimeout,
  type ToolResult,
} from 'capbroker/protocol';
export * from 'capbroker/provider';
