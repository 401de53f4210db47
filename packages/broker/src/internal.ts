// What the other packages may use, as `#broker`. Only what index.ts exports is public.

export { type Past, restore } from './durable.js';
export * from './index.js';
export { checkDuration, checkTimeouts } from './timeouts.js';
