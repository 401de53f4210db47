import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { type Message, revisionIn, textOf } from './message.js';
import type { Ending } from './wire.js';

const ADVICE = {
  no: 'The tool did not run.',
  maybe: 'The outcome is unknown. Do not retry blindly: first check whether it took effect.',
};

/** The reply to a request that the server did not answer. For a call, it says truly whether the tool may have run. */
export function unanswered(request: Message, url: string, { why, mayHaveArrived }: Ending): string {
  const { id, method, params } = request;
  const message = `No answer from capbroker serve at ${url}: ${why.replace(/\.$/, '')}.`;
  const code = ProtocolErrorCode.InternalError;
  if (method !== 'tools/call') return textOf({ id, error: { code, message } });
  // A later round belongs to a call that has already begun.
  const ran = mayHaveArrived || params.requestState !== undefined ? 'maybe' : 'no';
  const account = { code: ran === 'no' ? 'capability_lost' : 'outcome_unknown', ran };
  const text = `${message} (${account.code})\n${ADVICE[ran]}`;
  const _meta = { 'capbroker/error': account };
  // Whoever asked for a task can read no other result.
  if (params.task !== undefined) return textOf({ id, error: { code, message: text, data: _meta } });
  const resultType = revisionIn(request) && 'complete';
  return textOf({ id, result: { resultType, isError: true, content: [{ type: 'text', text }], _meta } });
}
