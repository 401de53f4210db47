export type { PermissionSubject } from '../permission-text.js';
export { type CapabilityForm, type Decision, webPrompts } from './element.js';
