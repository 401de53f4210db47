export { ManualClock, type PendingTimer } from './manual-clock.js';
