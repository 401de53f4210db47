import { ServerClient, SessionClient } from 'capbroker/client';
import type { OpenRequest, SessionInfo } from '#contract';
import { inProcess } from './http/in-process.js';
import type { SessionsOptions } from './options.js';
import { checkOptions, startSessions } from './start.js';

/** A host's sessions, open in this process. */
export interface OpenSessions extends AsyncDisposable {
  /** A client of the session with this id, which is created if need be. With no id it makes a new one. */
  session(id?: string, options?: Omit<OpenRequest, 'id'>): Promise<SessionClient>;
  list(): Promise<SessionInfo[]>;
  /** Ends or parks the sessions' work as a restart would, and keeps the sessions. Closing the host does this too. */
  close(): Promise<void>;
}

/**
 * `serveSessions` with no port. A form or a permission request of these sessions also goes to the host's own
 * handler, if it has one, and the first answer counts.
 */
export async function openSessions(options: SessionsOptions): Promise<OpenSessions> {
  checkOptions(options, 'openSessions');
  const { host, scheduleTimeout, now } = options;
  return host.own(async () => {
    const { front, close } = await startSessions(options, { alsoAsksHost: true }, inProcess);
    // A client must be given an address and a token, but this `fetch` looks at neither.
    const unused = { url: 'http://sessions.invalid', token: 'none' };
    const settings = { ...unused, fetch: front.fetch, surface: 'app', scheduleTimeout, now };
    return {
      session: (id, opening) => SessionClient.createOrAttach({ ...opening, ...settings, id }),
      list: () => new ServerClient(settings).sessions(),
      close,
      [Symbol.asyncDispose]: close,
    } satisfies OpenSessions;
  });
}
