import { MAX_REASON_LENGTH } from './limits.js';

/** Whether the tool ran. `'no'` is a guarantee, so such a call is always safe to repeat. */
export type Ran = 'no' | 'yes' | 'maybe';

const UNKNOWN_REASONS = [
  'cancelled',
  'timed_out',
  'connection_lost',
  'delivery_failed',
  'host_restarted',
] as const;

/** Why the host cannot tell whether the tool ran. */
export type UnknownReason = (typeof UNKNOWN_REASONS)[number];

const ranByCode = {
  unknown_tool: 'no',
  capability_ambiguous: 'no',
  capability_lost: 'no',
  invalid_arguments: 'no',
  provider_overloaded: 'no',
  provider_rejected: 'no',
  denied: 'no',
  cancelled: 'no',
  timed_out: 'no',
  provider_failed: 'yes',
  interaction_failed: 'yes',
  invalid_answer: 'yes',
} as const satisfies Record<string, Ran>;

const CODES_OF_ANY_RAN = ['protocol_violation', 'limit_exceeded', 'store_failed'] as const;

/** A failure as data. Its shape admits only the pairings of `code` and `ran` that can be true. */
export type Failure = { readonly detail: string; readonly cause?: unknown } & (
  | { readonly code: keyof typeof ranByCode }
  | { readonly code: 'outcome_unknown'; readonly reason: UnknownReason }
  | { readonly code: (typeof CODES_OF_ANY_RAN)[number]; readonly ran: Ran }
);

/** Every `code` that a `CapabilityError` can have. */
export type ErrorCode = Failure['code'];

export const isUnknownReason = (text: unknown): text is UnknownReason =>
  UNKNOWN_REASONS.some((one) => one === text);

export const isErrorCode = (text: string): text is ErrorCode =>
  text === 'outcome_unknown' ||
  Object.hasOwn(ranByCode, text) ||
  CODES_OF_ANY_RAN.some((one) => one === text);

/** Every failed call rejects with one of these. */
export class CapabilityError extends Error {
  override readonly name: string = 'CapabilityError';
  readonly code: ErrorCode;
  readonly ran: Ran;

  constructor(code: ErrorCode, message: string, options: { ran: Ran; cause?: unknown }) {
    super(message, options.cause === undefined ? undefined : { cause: options.cause });
    this.code = code;
    this.ran = options.ran;
  }
}

/** The tool was admitted and no outcome came back. Check its effects before calling it again. */
export class OutcomeUnknownError extends CapabilityError {
  override readonly name: string = 'OutcomeUnknownError';
  readonly reason: UnknownReason;

  constructor(reason: UnknownReason, message: string, options: { cause?: unknown } = {}) {
    super('outcome_unknown', message, { ran: 'maybe', cause: options.cause });
    this.reason = reason;
  }
}

/**
 * For a tool to throw when it is certain that nothing was done, as when the service behind it refused the request.
 * The call then ends with `ran: 'no'`.
 */
export class NotBegunError extends Error {
  override readonly name = 'NotBegunError';
  /** What the call ends as. Default: `provider_rejected`. */
  readonly code: 'provider_rejected' | 'provider_overloaded' | 'invalid_arguments' | 'capability_lost';

  constructor(message: string, options: { code?: NotBegunError['code']; cause?: unknown } = {}) {
    super(message, options.cause === undefined ? undefined : { cause: options.cause });
    this.code = options.code ?? 'provider_rejected';
  }
}

/** A tool's failure with the `meta` that goes with it: what the tool throws, and the `cause` that its caller gets. */
export class DetailedError extends Error {
  constructor(
    message: string,
    readonly meta: Record<string, unknown>,
  ) {
    super(message);
  }
}

export function ranOf(failure: Failure): Ran {
  if (failure.code === 'outcome_unknown') return 'maybe';
  return 'ran' in failure ? failure.ran : ranByCode[failure.code];
}

/** The error a caller sees for a failed call of `tool`. */
export function errorFor(tool: string, failure: Failure): CapabilityError {
  const { cause } = failure;
  const message = `${tool}: ${failure.detail}`;
  return failure.code === 'outcome_unknown'
    ? new OutcomeUnknownError(failure.reason, `${message}. It may have run: check before calling it again.`, {
        cause,
      })
    : new CapabilityError(failure.code, message, { ran: ranOf(failure), cause });
}

/** A value or a frame that cannot go on the wire. Nothing was sent, and the link is unharmed. */
export class UnsendableError extends Error {
  override readonly name = 'UnsendableError';

  constructor(
    readonly code: 'unencodable' | 'limit_exceeded',
    message: string,
  ) {
    super(message);
  }
}

/** The failure of a call whose own frame cannot be sent. */
export function unsendable(cause: UnsendableError): Failure {
  const detail = `the call cannot be sent: ${cause.message}`;
  return cause.code === 'limit_exceeded'
    ? { code: cause.code, ran: 'no', detail, cause }
    : { code: 'invalid_arguments', detail, cause };
}

/** Carries a `Failure` out of a hook, so that the call ends with exactly that. */
export class Refused extends Error {
  constructor(readonly failure: Failure) {
    super(failure.detail);
  }
}

/** Why a connection ended or could not be made. `code` is a close code of the wire protocol. */
export class ConnectionError extends Error {
  override readonly name = 'ConnectionError';

  constructor(
    readonly code: string,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

export function clip(text: string): string {
  return text.length > MAX_REASON_LENGTH ? `${text.slice(0, MAX_REASON_LENGTH)}…` : text;
}

/** Why `JSON.parse` threw, without the piece of the text that it quotes, which may hold a secret. */
export const jsonFaultOf = (thrown: unknown): string =>
  messageOf(thrown).replace(/^(?:Unexpected token |").*is not valid JSON$/s, 'it is not valid JSON');

/** The message of anything that was thrown. Never throws itself. */
export function messageOf(thrown: unknown): string {
  try {
    if (typeof thrown !== 'object' || thrown === null) return clip(String(thrown));
    if ('message' in thrown && typeof thrown.message === 'string')
      return clip(thrown.message || String(thrown));
    return clip(JSON.stringify(thrown));
  } catch {
    return 'a value that cannot be shown';
  }
}
