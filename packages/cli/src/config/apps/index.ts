import type { Node } from 'jsonc-parser';
import type { App } from './app.js';
import { claudeProject, claudeUser } from './claude-code.js';
import { codex } from './codex.js';
import { cursor } from './cursor.js';
import { gemini } from './gemini.js';
import { vscode } from './vscode.js';
import { zed } from './zed.js';

/** capbroker's own file. Those of Claude Desktop and Windsurf need nothing more. */
export const PLAIN: App = { owns: () => true };

export const APPS: readonly App[] = [codex, claudeUser, claudeProject, cursor, gemini, zed, vscode];

export function appOf(file: string, root: Node): App {
  const path = file.replaceAll('\\', '/').toLowerCase();
  return APPS.find((app) => app.owns(path, root)) ?? PLAIN;
}
