// What the other packages may use, as `#client`. Only what index.ts exports is public.
export * from './index.js';
export { type Ending, Pursuit, type Work } from './pursuit.js';
export { type PlainRequest, type Shortcut, shortcuts } from './shortcut.js';
