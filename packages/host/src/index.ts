export type { AuditQuery } from '#protocol';
export type { HostEvents } from './events.js';
export { createHost, type Host } from './host.js';
export type { Joined } from './joining.js';
export type { Admission, Authenticate, Listening, ListenOptions } from './listening.js';
export { modelSafeName } from './model-names.js';
export type { Ledger } from './permissions/ledger.js';
export type { SpawnOptions } from './supervision/spawning.js';
export type { SuperviseOptions } from './supervision/supervising.js';
export type { ToolsOf } from './tools-of.js';
export type {
  Call,
  CallOptions,
  HostOptions,
  HostStats,
  InteractionContext,
  InteractionHandler,
  OwnerContext,
  Permission,
  PermissionContext,
  PermissionHandler,
  Policy,
  ProviderHealth,
  ProviderInfo,
  Rule,
  SecretRule,
  ServiceCall,
  SessionSink,
  Sink,
  ToolInfo,
  ToolSnapshot,
} from './types.js';
