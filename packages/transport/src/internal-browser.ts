// What the other packages may use, as `#transport`. Only what browser.ts exports is public.
export * from './browser.js';
export { parentChannel } from './byte-stream/browser-parent.js';
