// The HTTP API of a session server, for the server and its clients alike, as `#contract`.
export * from './events.js';
export * from './failure.js';
export * from './records.js';
export * from './requests.js';
