import type { Readable, Writable } from 'node:stream';
import type { AgentContext, ClientCapabilities, SessionUpdate } from '@agentclientprotocol/sdk';
import type { ClientOptions, SessionClient } from 'capbroker/client';
import type { Clock, Log, Logger } from '#protocol';

/** The session server that an ACP agent stands for, and how it behaves. */
export interface AcpOptions extends Omit<ClientOptions, 'surface'> {
  /** Default: standard input. */
  readonly input?: Readable;
  /** Default: standard output. */
  readonly output?: Writable;
  /** Where a person can answer what the editor cannot show, such as a URL. Without it, such a turn is ended. */
  readonly elsewhere?: string;
  /** Nobody else can reach the server, so a turn that needs another person's approval is ended rather than left waiting. */
  readonly isPrivate?: boolean;
  /** How long the server may stay silent about a turn before it is reported as `outcome_unknown`. Default: 15 s. */
  readonly patienceMs?: number;
  /** The largest file that a prompt may link. Default: 1 MiB. */
  readonly maxFileBytes?: number;
  readonly logger?: Logger;
}

/** What all of one agent's sessions share. */
export interface Context {
  readonly server: ClientOptions;
  readonly editor: AgentContext;
  readonly capabilities: ClientCapabilities;
  readonly elsewhere: string | undefined;
  readonly isPrivate: boolean;
  readonly patienceMs: number;
  readonly maxFileBytes: number;
  readonly clock: Clock;
  readonly log: Log;
  /** Aborts when the agent has stopped, and with it every request to the server. */
  readonly stopped: AbortSignal;
}

/** The same, for one session. */
export interface SessionContext extends Context {
  readonly client: SessionClient;
  /** Updates reach the editor in the order of these calls. */
  send(update: SessionUpdate): Promise<void>;
}
