// What the other packages may use, as `#host`. Only what index.ts exports is public.
export * from './index.js';
