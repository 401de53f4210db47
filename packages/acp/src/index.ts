export { type AcpAgent, serveAcp } from './agent.js';
export type { AcpOptions } from './context.js';
