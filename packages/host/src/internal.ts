// What the other packages may use, as `#host`. Only what index.ts exports is public.

export type { Reconciliation } from 'capbroker/broker';
export type { StartedCall } from './calls.js';
export { type Core, coreOf } from './core.js';
export { type Doubt, Restorer } from './durable/restorer.js';
export type { SavedCall } from './durable/saved-call.js';
export { recordOfSaved } from './durable/saved-call.js';
export { PROVIDER_EVENTS } from './events.js';
export type { Gate, Pass } from './gate.js';
export * from './index.js';
export { offerNearest } from './nearest.js';
export { conditionOf } from './permissions/condition.js';
export type { Decision } from './permissions/decision.js';
export { digestOf, digestOfJson } from './permissions/digest.js';
export { ENDED_FIRST, entryOf } from './permissions/entry.js';
export { hashedPrefix, looksHashed, matcher, namesOf, type ToolName } from './permissions/rule-names.js';
export { denies, type Fit, Rulebook } from './permissions/rules.js';
export { judge, strictest } from './permissions/ruling.js';
export { type GivenPermission, objectionTo, readPermission, termOf } from './permissions/verdict.js';
export { provenanceOfProgram } from './provenance.js';
export { RecentMap } from './recent-map.js';
export type { CallChange } from './record/changes.js';
export type { Journal, RecordedCall } from './record/recorded-call.js';
export type { Seat } from './seats.js';
export { secretRulesSchema } from './secrets/marking.js';
export { Secrets, type ToolMarks } from './secrets/secrets.js';
export type { Begin, Birth, Life } from './supervision/supervisor.js';
export type { AdapterCallOptions } from './types.js';
