import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { buildRelease } from './release.js';
import type { System } from './system.js';
import type { Setting } from './systems/capbroker.js';

type Systems = Readonly<Record<string, () => Promise<System>>>;

async function capbroker(setting: Setting, build = 'capbroker'): Promise<System> {
  return (await import('./systems/capbroker.js')).capbroker(await import(build), setting);
}

const released = () =>
  pathToFileURL(join(buildRelease(fileURLToPath(new URL('released', import.meta.url))), 'dist', 'index.js'))
    .href;

/** These take every common workload. Each is loaded only in its own processes. */
export const peers: Systems = {
  'capbroker ws': () => capbroker({ overSocket: true }),
  'capbroker stdio': () => capbroker({}),
  'MCP stdio': async () => (await import('./systems/mcp.js')).mcp('stdio'),
  'MCP HTTP': async () => (await import('./systems/mcp.js')).mcp('http'),
  "Cap'n Web": async () => (await import('./systems/capnweb.js')).capnweb,
  'socket.io': async () => (await import('./systems/socket-io.js')).socketIo,
  floor: async () => (await import('./systems/floor.js')).floor(false),
  'floor, batched': async () => (await import('./systems/floor.js')).floor(true),
};

/** Those beyond the peers are measured only where a pairing names them. */
export const systems: Systems = {
  ...peers,
  'capbroker immediate': () => capbroker({ admission: 'immediate' }),
  'capbroker JSON': () => capbroker({ encoding: 'json' }),
  'capbroker session': () => capbroker({ session: 'client' }),
  'capbroker sessionId': () => capbroker({ session: 'host' }),
  'capbroker released': () => capbroker({}, released()),
  'capbroker mcp': async () => (await import('./systems/gateway.js')).gateway,
  'bare relay': async () => (await import('./systems/gateway.js')).bareRelay,
};

export const BASELINE = 'MCP stdio';
