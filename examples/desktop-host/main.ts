// The app itself: one window, and two typed calls.
import { join } from 'node:path';
import { app, BrowserWindow } from 'electron';
import { host, keep, storeOpened } from './glue/broker.js';
import type { tools } from './tools.js';

async function run(): Promise<void> {
  await Promise.all([storeOpened, app.whenReady()]);
  await keep(join(__dirname, 'provider.js'));
  const window = new BrowserWindow({ webPreferences: { preload: join(__dirname, 'preload.js') } });
  void window.loadFile(join(__dirname, 'index.html'));

  const notes = host.toolsOf<typeof tools>('notes');
  const text = 'Buy milk and stamps';
  const { words } = (await notes.count({ text })).structuredContent;
  const { path } = (await notes.save({ folder: app.getPath('userData'), text })).structuredContent;
  console.log(path ? `Saved ${words} words to ${path}` : 'Nothing was saved.');
}

run().catch((error) => console.error(error.message));
