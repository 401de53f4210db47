import { type CallSummary, ServerClient } from 'capbroker/client';
import { messageOf } from '#protocol';
import type { Context } from './context.js';

/** A session, as it hears what its own log does not hold. */
export interface Listener {
  /** Its tools may have changed, or news was missed. */
  refresh(): void;
  onCall(call: CallSummary): void;
}

/** Passes the server's changes on to the open sessions, over one stream, until the agent stops. */
export async function watchServer(
  sessions: ReadonlyMap<string, Listener>,
  { server, stopped: signal, log }: Context,
): Promise<void> {
  const refresh = () => {
    for (const session of sessions.values()) session.refresh();
  };
  const onLink = (link: 'up' | 'down') => link === 'up' && refresh();
  try {
    for await (const change of new ServerClient(server).changes({ signal, reconnectMs: Infinity, onLink })) {
      if (change.type === 'call') sessions.get(change.call.sessionId)?.onCall(change.call);
      else if (change.topic === 'providers') refresh();
    }
  } catch (error) {
    log('warn', `the host's changes are no longer followed: ${messageOf(error)}`);
  }
}
