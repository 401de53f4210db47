import type { Client } from '@modelcontextprotocol/client';
import type { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { ConnectionError } from '#protocol';
import type { Shortcut } from './shortcut.js';

/** One connection to a server. */
export interface Connection {
  readonly client: Client;
  readonly overHttp: boolean;
  /** A child has one. */
  readonly shortcut?: Shortcut;
  /** Resolves, with how it ended, when nothing of it is left. */
  readonly ended: Promise<string>;
  /** `why` becomes how it ended, where the server cannot tell. */
  stop(why?: string): void;
}

/** Sets a client's handlers, before anything can arrive. */
export type Prepare = (client: Client, tasks: TasksClientExtension) => void;

export const didNotStart = (why: string, cause: unknown) =>
  new ConnectionError('start_failed', why, { cause });
