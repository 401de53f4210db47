export { conform } from './conform.js';
export { type ConformReport, formatConformReport, type RuleVerdict } from './report.js';
export type { ConformOptions, Subject as ConformSubject } from './subject.js';
export { type ConformListenOptions, conformCommand, conformListening } from './transports.js';
