import type { webApi } from '@slack/bolt';
import type { ClientOptions, ServerClient } from 'capbroker/client';
import type { Clock } from '#protocol';
import type { Outbox, Thread } from './outbox.js';

export type { Thread };

export interface Context {
  /** For what is of use only at once: modals, and words to one person. */
  readonly slack: webApi.WebClient;
  readonly outbox: Outbox;
  readonly clock: Clock;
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

/** Whether a turn is named after a message, and so was started from Slack. */
export const isMessageTs = (turnId: string) => /^\d+\.\d+$/.test(turnId);

export function threadOf(sessionId: string): Thread | undefined {
  const [, channel, thread_ts] = /^slack:(\w+):([\d.]+)$/.exec(sessionId) ?? [];
  return channel && thread_ts ? { channel, thread_ts } : undefined;
}
