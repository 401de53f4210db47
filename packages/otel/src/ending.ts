// How a call ended, as its span tells it. Pure.
import type { Attributes } from '@opentelemetry/api';
import type { Reconciliation } from '#host';
import { type CapabilityError, OutcomeUnknownError, type Ran, type ToolResult } from '#protocol';

export interface Ending {
  readonly ran: Ran;
  /** Each has few values, so metrics carry them too. */
  readonly attributes: Attributes;
  readonly failure?: { readonly message?: string };
  readonly result?: ToolResult;
}

function plain(outcome: string, ran: Ran, more?: Attributes): Ending {
  return { ran, attributes: { 'capbroker.call.outcome': outcome, 'capbroker.call.ran': ran, ...more } };
}

/** The text of a `tool_error` is a result, and so is no part of the status. */
export function endingOf(outcome: { result: ToolResult } | { error: CapabilityError }): Ending {
  if ('result' in outcome) {
    const { result } = outcome;
    return result.isError
      ? { ...plain('tool_error', 'yes', { 'error.type': 'tool_error' }), failure: {}, result }
      : { ...plain('completed', 'yes'), result };
  }
  const { error } = outcome;
  const why = error instanceof OutcomeUnknownError && { 'capbroker.call.unknown_reason': error.reason };
  const failure = { message: error.message };
  return { ...plain(error.code, error.ran, { 'error.type': error.code, ...why }), failure };
}

/** The call goes on without its span, so even one that has not been admitted may yet run. */
export const unfinished = (why: 'parked' | 'untraced'): Ending => plain(why, 'maybe');

export function reconciledAs({ ran, result, error }: Reconciliation): Ending {
  if (result) return endingOf({ result });
  return error ? endingOf({ error }) : plain('not_kept', ran);
}
