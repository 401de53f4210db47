// The HTTP API of a session server, for the server and its clients alike, as `#contract`.
export * from './events.js';
export * from './failure.js';
export * from './openapi.js';
export * from './records.js';
export * from './refusals.js';
export * from './requests.js';
export type { ParamOf, Route } from './route.js';
export * from './routes.js';
