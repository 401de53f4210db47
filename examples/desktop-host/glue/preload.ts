// Before each load of the page, so that a reload gets a fresh port.
import { ipcRenderer } from 'electron';

const { port1, port2 } = new MessageChannel();
ipcRenderer.postMessage('prompts', null, [port1]);
addEventListener('DOMContentLoaded', () => window.postMessage('prompts', '*', [port2]));
