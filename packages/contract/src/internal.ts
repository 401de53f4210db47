// The HTTP API of a session server, and the messages of prompts on a port, for both ends alike, as `#contract`.

export * from './commands.js';
export * from './events.js';
export * from './failure.js';
export * from './openapi.js';
export { auditQuerySchema } from './paging.js';
export * from './phases.js';
export * from './port-prompts.js';
export * from './records.js';
export * from './refusals.js';
export * from './requests.js';
export * from './rights.js';
export type { ParamOf, Route } from './route.js';
export * from './routes.js';
export * from './turns.js';
export * from './withdrawal.js';
