import type { System } from './system.js';

/** Each is loaded only in its own two processes. */
export const systems: Readonly<Record<string, () => Promise<System>>> = {
  'capbroker ws': async () => (await import('./systems/capbroker.js')).capbroker('websocket'),
  'capbroker stdio': async () => (await import('./systems/capbroker.js')).capbroker('stdio'),
  'MCP stdio': async () => (await import('./systems/mcp.js')).mcp('stdio'),
  'MCP HTTP': async () => (await import('./systems/mcp.js')).mcp('http'),
  "Cap'n Web": async () => (await import('./systems/capnweb.js')).capnweb,
  'socket.io': async () => (await import('./systems/socket-io.js')).socketIo,
  floor: async () => (await import('./systems/floor.js')).floor(false),
  'floor, batched': async () => (await import('./systems/floor.js')).floor(true),
};

export const BASELINE = 'MCP stdio';
