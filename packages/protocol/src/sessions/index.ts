export * from './events.js';
export * from './failure.js';
export * from './records.js';
export * from './requests.js';
