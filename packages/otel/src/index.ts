export type { TraceOptions } from './options.js';
export { traceCalls } from './trace-calls.js';
