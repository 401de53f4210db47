import type { CallContext } from 'capbroker/broker';
import type { Past } from '#broker';
import type { Caller } from '#protocol';
import { freeze } from '../freeze.js';
import { RecordedCall } from '../record/recorded-call.js';
import { callerOf } from '../record/request.js';
import type { Source } from '../record/target.js';
import type { ToolInfo } from '../types.js';

/** What a store has of a call from an earlier life of the host. */
export interface SavedCall {
  readonly invocationId: string;
  readonly callId: string;
  readonly caller: Caller | undefined;
  readonly context: CallContext;
  readonly args: unknown;
  readonly definition: ToolInfo;
  readonly source: Source;
  /** How long ago it started. */
  readonly ageMs: number;
  /** How long its last form or its permission request has waited, if it had one. It is 0 once that is resolved. */
  readonly promptAgeMs?: number;
  /** Set if what reconciles it may repeat a secret, which this life of the host does not know. */
  readonly hadSecrets?: boolean;
  /** Set if it was admitted. */
  readonly past?: Past;
}

export function recordOfSaved(saved: SavedCall): RecordedCall {
  const { invocationId, callId, context, definition, source: connection, past } = saved;
  const request = {
    origin: { callId, background: true, isDurable: true },
    caller: callerOf(saved.caller),
    name: `${definition.provider}/${definition.name}`,
    args: freeze(saved.args),
    context,
    isFrozen: true,
  };
  const record = new RecordedCall(invocationId, request, {
    info: freeze(definition),
    credential: '',
    connection,
  });
  record.apply(past ? { type: 'admitted' } : { type: 'judging' });
  return record;
}
