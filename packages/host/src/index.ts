export type { HostEvents } from './events.js';
export { createHost, type Host } from './host.js';
export type { Joined } from './joining.js';
export type { Admission, Authenticate, Listening, ListenOptions } from './listening.js';
export type { SpawnOptions } from './spawning.js';
export type {
  Call,
  CallOptions,
  HostOptions,
  HostStats,
  InteractionContext,
  InteractionHandler,
  Permission,
  PermissionHandler,
  Policy,
  ProviderInfo,
  ServiceCall,
  Sink,
  ToolInfo,
  ToolSnapshot,
} from './types.js';
