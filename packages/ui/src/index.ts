/// <reference types="node" preserve="true" />
export { type PortPrompts, portPrompts } from './port-prompts.js';
export { terminalForms } from './terminal/forms.js';
export { type TerminalPermissionOptions, terminalPermissions } from './terminal/permissions.js';
export type { TerminalOptions } from './terminal/queue.js';
