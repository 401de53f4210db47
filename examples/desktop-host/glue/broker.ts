// In the main process.
import { join } from 'node:path';
import { createHost } from 'capbroker';
import { openSessions } from 'capbroker/session';
import { portPrompts } from 'capbroker/ui';
import { app, ipcMain, utilityProcess } from 'electron';

const prompts = portPrompts();
export const host = createHost({ ...prompts, rules: [{ tool: 'save', decision: 'ask' }] });
export const storeOpened = openSessions({ host, store: join(app.getPath('userData'), 'capbroker.db') });
export const keep = (js: string) => host.supervise({ name: 'notes', start: () => utilityProcess.fork(js) });
ipcMain.on('prompts', ({ ports }) => ports.map(prompts.attach));

// Electron awaits no handler, so the quit is held back until the host has closed.
app.on('before-quit', (event) => {
  event.preventDefault();
  void host.close({ drainMs: 2_000, waitForPeople: false }).then(() => app.exit());
});
