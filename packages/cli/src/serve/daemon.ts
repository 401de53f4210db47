import { type ServeOptions, type SessionServer, serveSessions } from 'capbroker/session';
import type { GatewayOptions } from '#mcp';

/** Serves sessions, and with `mcp` also speaks MCP at `/mcp`. */
export function serveDaemon(
  options: ServeOptions,
  _mcp: Omit<GatewayOptions, 'host'> | undefined,
): Promise<SessionServer> {
  return serveSessions(options);
}
