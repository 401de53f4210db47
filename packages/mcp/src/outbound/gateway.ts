import { Server } from '@modelcontextprotocol/server';
import type { OwnerContext } from 'capbroker/host';
import { coreOf } from '#host';
import { IMPLEMENTATION } from '../sdk.js';
import { ToolCalls } from './call-tool.js';
import type { ClientSession, SessionKeeper } from './client-session.js';
import { Clients } from './clients.js';
import { serveToolList } from './list-tools.js';
import type { GatewayOptions } from './options.js';
import type { Era, SessionOf, Setting } from './serving.js';

/** Makes the SDK servers through which clients of either revision reach one host. */
export class Gateway {
  readonly calls: ToolCalls;
  readonly clients: Clients;
  readonly #setting: Setting;

  constructor(options: GatewayOptions, owner: OwnerContext, keeper?: SessionKeeper) {
    this.#setting = { options, owner, core: coreOf(options.host, 'Serving MCP') };
    this.clients = new Clients(this.#setting, keeper);
    this.calls = new ToolCalls(this.#setting, this.clients);
  }

  /** A server for one connection. Its client's session ends with it, and then `onClose` is called. */
  connection(era: Era, session: ClientSession, onClose?: () => void): Server {
    const server = this.#createServer(era, () => session, false);
    server.onclose = () => {
      void session.end();
      onClose?.();
    };
    return server;
  }

  /** A server for one request of a 2026 client over HTTP. */
  request(): Server {
    return this.#createServer(
      'modern',
      this.clients.byIdentity,
      this.#setting.options.sessionId === undefined,
    );
  }

  #createServer(era: Era, sessionOf: SessionOf, sharesSession: boolean): Server {
    const server = new Server(IMPLEMENTATION, { capabilities: { tools: { listChanged: true } } });
    server.onerror = ({ message }) => this.#setting.owner.log('debug', `mcp: ${message}`);
    const serving = { ...this.#setting, server, era, sessionOf, sharesSession };
    serveToolList(serving);
    this.calls.serve(serving);
    return server;
  }

  /** Calls back whenever the tools may have changed, until the returned function is called. */
  onToolsChanged(callback: () => void): () => void {
    const { host, sight } = this.#setting.options;
    const stops = (['tools_changed', 'provider_connected', 'provider_disconnected'] as const).map((name) =>
      host.on(name, callback),
    );
    if (sight) stops.push(sight.onChange(callback));
    return () => {
      for (const stop of stops) stop();
    };
  }

  close(): Promise<void> {
    this.calls.close();
    return this.clients.close();
  }
}
