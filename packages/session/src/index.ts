export type { AuthenticateCaller } from '#transport';
export { commandTurns } from './command-turns.js';
export type { SessionLimits } from './limits.js';
export { type OpenSessions, openSessions } from './open.js';
export type { PastTurn, RunTurn, ServeOptions, SessionServer, SessionsOptions, Turn } from './options.js';
export { serveSessions } from './serve.js';
