export type { HostEvents } from './events.js';
export { createHost, type Host } from './host.js';
export type { Joined } from './joining.js';
export type { Admission, Authenticate, Listening, ListenOptions } from './listening.js';
export { modelSafeName } from './model-names.js';
export type { AuditQuery, Ledger } from './permissions/ledger.js';
export type { SpawnOptions } from './spawning.js';
export type {
  Call,
  CallOptions,
  HostOptions,
  HostStats,
  InteractionContext,
  InteractionHandler,
  OwnerContext,
  Permission,
  PermissionHandler,
  Policy,
  ProviderInfo,
  Rule,
  ServiceCall,
  SessionSink,
  Sink,
  ToolInfo,
  ToolSnapshot,
} from './types.js';
