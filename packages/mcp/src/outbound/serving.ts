import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { OwnerContext } from 'capbroker/host';
import type { Core } from '#host';
import { isRecord } from '#protocol';
import { callerOf } from './caller.js';
import type { ClientSession } from './client-session.js';
import type { GatewayOptions, Viewer } from './options.js';

export type Era = 'legacy' | 'modern';

/** Finds the session of the client that gives this name, for this person. */
export type SessionOf = (clientName: string, person: string | undefined) => ClientSession;

/** What all of a gateway's servers share. */
export interface Setting {
  readonly options: GatewayOptions;
  readonly owner: OwnerContext;
  readonly core: Core;
}

/** One SDK server, for one connection or one request, as its handlers need it. */
export interface Serving extends Setting {
  readonly server: Server;
  readonly era: Era;
  readonly sessionOf: SessionOf;
  /** Whether others who cannot be told from its client may have the same session. */
  readonly sharesSession: boolean;
  /** Whether it lasts beyond one request. */
  readonly isConnection: boolean;
}

/** As much of a request's context as a plain call needs. */
export interface RequestContext extends Pick<ServerContext, 'http'> {
  readonly mcpReq: Pick<ServerContext['mcpReq'], '_meta' | 'envelope' | 'notify'>;
}

/** The client that made a request. */
export interface Client extends Viewer {
  readonly capabilities: unknown;
  readonly session: ClientSession;
}

export function clientNameOf({ server }: Serving, ctx: RequestContext): string {
  const envelope: Record<string, unknown> = ctx.mcpReq.envelope ?? {};
  const info = envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
  return String(isRecord(info) ? info.name : 'unnamed');
}

export function clientOf(serving: Serving, ctx: RequestContext): Client {
  const { server, sessionOf } = serving;
  const envelope: Record<string, unknown> = ctx.mcpReq.envelope ?? {};
  const clientName = clientNameOf(serving, ctx);
  const capabilities = envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
  const caller = callerOf(ctx);
  return { clientName, capabilities, caller, session: sessionOf(clientName, caller?.id) };
}
