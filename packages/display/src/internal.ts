// Words for people, for every surface and adapter, as `#display`.
export * from './text.js';
