import type { Host, HostEvents } from 'capbroker/host';
import { shorten } from '#display';
import { type Clock, inert } from '#protocol';
import type { StderrLog } from '../stderr-logger.js';

const LONGEST_NAME = 200;

/** It holds no message, since an error's may quote the arguments. */
function entryOf(ended: HostEvents['call_ended'], durationMs: number | undefined) {
  const { provider, tool, caller, sessionId, invocationId } = ended.call;
  const ending =
    'error' in ended
      ? { outcome: ended.error.code, ran: ended.error.ran }
      : { outcome: ended.result.isError ? 'tool_error' : 'ok', ran: 'yes' };
  return {
    provider,
    tool: shorten(tool, LONGEST_NAME),
    caller: caller?.id,
    sessionId,
    invocationId,
    ...ending,
    durationMs,
  };
}

/** Quoted unless it is one plain word, so that no name can pass for another field. */
const word = (text: string) => (/^[\w./:@-]+$/.test(text) ? text : inert(JSON.stringify(text)));

function lineOf({ provider, tool, outcome, ran, durationMs, caller, sessionId }: ReturnType<typeof entryOf>) {
  const fields = Object.entries({ ran, ms: durationMs, caller, session: sessionId }).flatMap(
    ([key, value]) => (value === undefined ? [] : `${key}=${word(String(value))}`),
  );
  return ['call', word(`${provider}/${tool}`), outcome, ...fields].join(' ');
}

/** Writes a line as each call of a tool ends. One from an earlier life of the host has no duration. */
export function logCalls(host: Host, log: StderrLog, clock: Pick<Clock, 'now'>): void {
  const began = new Map<string, number>();
  host.on('call_started', ({ call }) => call.service || began.set(call.invocationId, clock.now()));
  host.on('call_parked', ({ call }) => began.delete(call.invocationId));
  host.on('call_ended', (ended) => {
    const { invocationId, service } = ended.call;
    if (service) return;
    const start = began.get(invocationId);
    began.delete(invocationId);
    const entry = entryOf(ended, start === undefined ? undefined : Math.max(0, clock.now() - start));
    log.write('info', lineOf(entry), { event: 'call', ...entry });
  });
}
