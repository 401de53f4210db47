import type { webApi } from '@slack/bolt';
import type { ClientOptions, ServerClient } from 'capbroker/client';

/** A thread, as Slack's API names it. */
export interface Thread {
  readonly channel: string;
  readonly thread_ts: string;
}

export interface Context {
  readonly slack: webApi.WebClient;
  /** With the connector's own token. */
  readonly options: ClientOptions;
  readonly server: ServerClient;
  readonly tokenOf: ((user: string) => unknown) | undefined;
  readonly stopped: AbortSignal;
  /** Logs a failure that has nobody to be told to. */
  report(error: unknown): void;
}

// The thread is the session's id, so nothing has to be remembered across a restart.
export const sessionIdOf = ({ channel, thread_ts }: Thread) => `slack:${channel}:${thread_ts}`;

export function threadOf(sessionId: string): Thread | undefined {
  const [, channel, thread_ts] = /^slack:(\w+):([\d.]+)$/.exec(sessionId) ?? [];
  return channel && thread_ts ? { channel, thread_ts } : undefined;
}
