import type { Server } from '@modelcontextprotocol/server';
import type { OwnerContext } from 'capbroker/host';
import { coreOf } from '#host';
import { type Change, offeringsOf } from '../offerings/offerings.js';
import { IMPLEMENTATION } from '../sdk.js';
import { ToolCalls } from './call-tool.js';
import { Changes } from './changes.js';
import type { ClientSession, SessionKeeper } from './client-session.js';
import { Clients } from './clients.js';
import { serveToolList } from './list-tools.js';
import { Desk, OFFERED } from './offerings/desk.js';
import { FaithfulServer } from './offerings/errors.js';
import type { Peer } from './offerings/peer.js';
import type { GatewayOptions } from './options.js';
import type { Era, Serving, Setting } from './serving.js';
import { Shortcut } from './shortcut.js';

/** Makes the SDK servers through which clients of either revision reach one host. */
export class Gateway {
  readonly calls: ToolCalls;
  readonly clients: Clients;
  readonly desk: Desk;
  readonly #setting: Setting;
  readonly #served = new WeakMap<Server, { serving: Serving & { server: FaithfulServer }; peer: Peer }>();

  constructor(options: GatewayOptions, owner: OwnerContext, keeper?: SessionKeeper) {
    this.#setting = { options, owner, core: coreOf(options.host, 'Serving MCP') };
    this.clients = new Clients(this.#setting, keeper);
    this.calls = new ToolCalls(this.#setting, this.clients);
    this.desk = new Desk(this.#setting, this.calls.rounds);
  }

  /** A server for one connection. Its client's session ends with it, and then `onClose` is called. */
  connection(era: Era, session: ClientSession, onClose?: () => void): Server {
    const server = this.#createServer({
      era,
      sessionOf: () => session,
      sharesSession: false,
      isConnection: true,
    });
    server.onclose = () => {
      this.#served.get(server)?.peer.close();
      void session.end();
      onClose?.();
    };
    return server;
  }

  /** For a connection that is one pair of streams, and of a 2025 client. */
  shortcutBeside(server: Server, write: (line: string) => void): Shortcut | undefined {
    const served = this.#served.get(server);
    return served?.serving.era === 'legacy'
      ? new Shortcut(served.serving, this.calls, served.peer, write)
      : undefined;
  }

  /** A server for one request over HTTP: of a 2026 client, or of a 2025 one that sends no session id. */
  request(era: Era = 'modern'): Server {
    const sharesSession = this.#setting.options.sessionId === undefined;
    return this.#createServer({
      era,
      sessionOf: this.clients.byIdentity,
      sharesSession,
      isConnection: false,
    });
  }

  #createServer(terms: Omit<Serving, keyof Setting | 'server'>): Server {
    const server = new FaithfulServer(IMPLEMENTATION, {
      capabilities: { tools: { listChanged: true }, ...OFFERED },
    });
    server.onerror = ({ message }) => this.#setting.owner.log('debug', `mcp: ${message}`);
    const serving = { ...this.#setting, server, ...terms };
    serveToolList(serving);
    this.calls.serve(serving);
    this.#served.set(server, { serving, peer: this.desk.serve(serving) });
    return server;
  }

  /** Calls back whenever a list may have changed, until the returned function is called. */
  onChange(tell: (change: Change) => void): () => void {
    const changes = new Changes(this.#setting, tell);
    const callback = (change: Change) => changes.add(change);
    const { options, core } = this.#setting;
    const stops = (['tools_changed', 'provider_connected', 'provider_disconnected'] as const).map((name) =>
      options.host.on(name, () => callback({ list: 'tools' })),
    );
    stops.push(offeringsOf(core).onChange(callback));
    const onTerms = () => {
      for (const list of ['tools', 'resources', 'prompts'] as const) callback({ list });
    };
    if (options.sight) stops.push(options.sight.onChange(onTerms));
    return () => {
      for (const stop of stops) stop();
      changes.close();
    };
  }

  /** Tells the client of a connection, if the change concerns it. */
  tell(server: Server, change: Change): void {
    this.#served.get(server)?.peer.tell(change);
  }

  close(): Promise<void> {
    this.calls.close();
    return this.clients.close();
  }
}
