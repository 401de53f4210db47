// Words for people, for every surface and adapter, as `#display`.
export * from './arguments.js';
export * from './terms.js';
export * from './text.js';
