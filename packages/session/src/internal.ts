export { inProcess } from './http/in-process.js';
export { startSessions } from './start.js';
