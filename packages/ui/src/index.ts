/// <reference types="node" preserve="true" />
export { terminalForms } from './terminal/forms.js';
export { type TerminalPermissionOptions, terminalPermissions } from './terminal/permissions.js';
export type { TerminalOptions } from './terminal/queue.js';
