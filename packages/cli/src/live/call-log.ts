import type { Host, HostEvents } from 'capbroker/host';
import { shorten } from '#display';
import type { UnroutedCall } from '#mcp';
import { type Clock, inert } from '#protocol';
import type { CutShortCall } from '#session';
import type { StderrLog } from '../stderr-logger.js';

const LONGEST_NAME = 200;

/** It holds no message, since an error's may quote the arguments. */
interface Entry {
  readonly provider?: string;
  readonly tool: string;
  readonly caller: string | undefined;
  readonly sessionId: string | undefined;
  readonly invocationId?: string;
  readonly outcome: string;
  readonly ran: string;
  readonly durationMs?: number;
}

const endingOf = (ended: HostEvents['call_ended']) =>
  'error' in ended
    ? { outcome: ended.error.code, ran: ended.error.ran }
    : { outcome: ended.result.isError ? 'tool_error' : 'ok', ran: 'yes' };

/** Quoted unless it is one plain word, so that no name can pass for another field. */
const word = (text: string) => (/^[\w./:@-]+$/.test(text) ? text : inert(JSON.stringify(text)));

const field = (key: string, value: string | number | undefined) =>
  value === undefined ? '' : ` ${key}=${word(String(value))}`;

function lineOf({ provider, tool, outcome, ran, durationMs, caller, sessionId }: Entry) {
  const fields =
    field('ran', ran) + field('ms', durationMs) + field('caller', caller) + field('session', sessionId);
  return `call ${word(provider ? `${provider}/${tool}` : tool)} ${outcome}${fields}`;
}

function write(log: StderrLog, given: Entry): void {
  const entry = { ...given, tool: shorten(given.tool, LONGEST_NAME) };
  log.write('info', lineOf(entry), { event: 'call', ...entry });
}

export const logUnrouted = (log: StderrLog, { name, caller, sessionId, code }: UnroutedCall): void =>
  write(log, { tool: name, caller: caller?.id, sessionId, outcome: code, ran: 'no' });

export function logCutShort(log: StderrLog, call: CutShortCall): void {
  const { provider, tool, caller, sessionId, invocationId, error } = call;
  write(log, {
    provider,
    tool,
    caller,
    sessionId,
    invocationId,
    outcome: error.code,
    ran: error.ran ?? 'maybe',
  });
}

/** Writes a line as each call of a tool ends. One from an earlier life of the host has no duration. */
export function logCalls(host: Host, log: StderrLog, clock: Pick<Clock, 'now'>): void {
  const began = new Map<string, number>();
  host.on('call_started', ({ call }) => call.service || began.set(call.invocationId, clock.now()));
  host.on('call_parked', ({ call }) => began.delete(call.invocationId));
  host.on('call_ended', (ended) => {
    const { provider, tool, caller, sessionId, invocationId, service } = ended.call;
    if (service) return;
    const start = began.get(invocationId);
    began.delete(invocationId);
    const { outcome, ran } = endingOf(ended);
    const durationMs = start === undefined ? undefined : Math.max(0, clock.now() - start);
    write(log, {
      provider,
      tool,
      caller: caller?.id,
      sessionId,
      invocationId,
      outcome,
      ran,
      durationMs,
    });
  });
}
