/// <reference types="node" preserve="true" />
export { type TerminalOptions, terminalForms } from './terminal/forms.js';
