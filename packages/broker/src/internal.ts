// What the other packages may use, as `#broker`. Only what index.ts exports is public.
export * from './index.js';
export { checkDuration, checkTimeouts } from './timeouts.js';
