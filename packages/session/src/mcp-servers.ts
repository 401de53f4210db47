import { resolve } from 'node:path';
import type { McpServerEntry } from '#contract';
import { clip, messageOf } from '#protocol';
import type { Context } from './context.js';

type Started = Promise<{ close(): Promise<void> } | undefined>;

/** A program starts in its session's folder, or in one that is relative to that. */
const inFolder = (server: McpServerEntry, cwd: string | undefined): McpServerEntry =>
  'command' in server && cwd !== undefined ? { ...server, cwd: resolve(cwd, server.cwd ?? '.') } : server;

/** The MCP servers that one session alone sees. They are not stored, since their settings hold secrets. */
export class SessionMcpServers {
  readonly #started = new Map<string, Started>();

  constructor(
    private readonly sessionId: string,
    private readonly context: Context,
  ) {}

  /** A name that is already running is left alone. One that fails is an event, and the others still start. */
  async start(servers: Readonly<Record<string, McpServerEntry>>, cwd: string | undefined): Promise<void> {
    const starting = Object.entries(servers).map(([name, server]) => {
      const started = this.#started.get(name) ?? this.#start(name, inFolder(server, cwd));
      this.#started.set(name, started);
      return started;
    });
    await Promise.all(starting);
  }

  async close(): Promise<void> {
    const all = [...this.#started.values()];
    this.#started.clear();
    await Promise.allSettled(all.map(async (started) => (await started)?.close()));
  }

  async #start(name: string, server: McpServerEntry): Started {
    const { sessionId } = this;
    const { options, store } = this.context;
    try {
      return await options.startMcpServer?.({ ...server, name, sessionId });
    } catch (error) {
      await store.writer.record(() =>
        store.log.append(sessionId, {
          type: 'mcp_server_failed',
          name: clip(name),
          message: messageOf(error),
        }),
      );
      this.#started.delete(name);
      return undefined;
    }
  }
}
