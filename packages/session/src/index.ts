export { commandTurns } from './command-turns.js';
export type { SessionLimits } from './limits.js';
export type { PastTurn, RunTurn, ServeOptions, SessionServer, Turn } from './options.js';
export { serveSessions } from './serve.js';
