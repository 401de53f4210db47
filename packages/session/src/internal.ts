export { inProcess } from './http/in-process.js';
export { type DaemonOptions, type Mount, serveSessionsWith } from './serve.js';
export { startSessions } from './start.js';
export { readAudit, type StoredTrail } from './store/read-audit.js';
export type { CutShortCall } from './store/recovery.js';
export { jsonOf } from './store/values/segments.js';
