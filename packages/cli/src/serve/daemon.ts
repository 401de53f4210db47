import type { SessionServer } from 'capbroker/session';
import type { GatewayOptions, SessionKeeper } from '#mcp';
import { type DaemonOptions, type Mount, serveSessionsWith } from '#session';

/** The MCP SDK is slow to load, so that waits for the first client. */
function mcpMount(keeper: SessionKeeper, options: GatewayOptions): Mount {
  const load = async () => (await import('#mcp')).mountMcp(keeper, options);
  let clients: ReturnType<typeof load> | undefined;
  return {
    path: '/mcp',
    async respond(...request) {
      clients ??= load();
      return (await clients).respond(...request);
    },
    close: async () => (await clients?.catch(() => undefined))?.close(),
  };
}

/** Serves sessions, and with `mcp` also speaks MCP at `/mcp`. */
export function serveDaemon(
  options: DaemonOptions,
  mcp: Omit<GatewayOptions, 'host'> | undefined,
  ready?: Promise<unknown>,
): Promise<SessionServer> {
  return serveSessionsWith(
    options,
    mcp && ((guests) => mcpMount(guests, { ...mcp, host: options.host })),
    ready,
  );
}
