import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { loginMcp, logoutMcp } from 'capbroker/mcp';
import { inert } from '#protocol';
import { loadConfig } from '../config/load.js';
import type { Remote } from '../config/types.js';
import { withStopSignal } from '../stop-signal.js';
import { UsageError } from '../usage-error.js';

const USUAL_CONFIG = 'capbroker.json';

export interface LoginFlags {
  readonly config?: string;
  readonly serverUrl?: string;
  readonly scope?: readonly string[];
  readonly open?: boolean;
  readonly logout?: boolean;
}

const tell = (line: string) => void process.stderr.write(`${inert(line)}\n`);

async function serverOf(name: string, { config, serverUrl }: LoginFlags): Promise<Remote> {
  if (serverUrl !== undefined) {
    if (/^https?:\/\//i.test(serverUrl) && URL.canParse(serverUrl)) return { url: serverUrl, headers: {} };
    throw new UsageError('--server-url must be an address such as https://example.com/mcp.');
  }
  if (config === undefined && !existsSync(USUAL_CONFIG))
    throw new UsageError(`There is no ${USUAL_CONFIG} here. Give --config FILE, or --server-url URL.`);
  const file = config ?? USUAL_CONFIG;
  const { entries, problems, warnings } = await loadConfig(file);
  const remotes = new Map(entries.flatMap(({ name, target }) => ('url' in target ? [[name, target]] : [])));
  const found = remotes.get(name);
  if (found) return found;
  // One of these may say why it is missing.
  for (const line of [...problems, ...warnings]) tell(`capbroker: ${line}`);
  const others = remotes.size > 0 ? ` It has: ${[...remotes.keys()].join(', ')}.` : '';
  throw new UsageError(`${file} has no MCP server with a URL that is named "${name}".${others}`);
}

async function openPage(url: string): Promise<void> {
  const { default: open } = await import('open');
  const failed = () => tell('No browser could be opened. Copy the address into one.');
  await open(url).then((child) => child.once('error', failed), failed);
}

export async function runLogin(name: string, flags: LoginFlags): Promise<void> {
  const server = { ...(await serverOf(name, flags)), name };
  if (flags.logout)
    return tell((await logoutMcp(server)) ? `Signed out of ${name}.` : `You were not signed in to ${name}.`);
  let keys: ReturnType<typeof createInterface> | undefined;
  const onUrl = async (url: string) => {
    tell(`To sign in to ${name}, open this page on ${new URL(url).host} in a browser on this machine:`);
    // Not wrapped, so that it can be copied or clicked whole.
    process.stdout.write(`${url}\n`);
    if (flags.open) return openPage(url);
    if (!process.stdin.isTTY) return;
    tell('Press Enter to open it, or Ctrl-C to give up.');
    keys = createInterface({ input: process.stdin, terminal: false }).once('line', () => void openPage(url));
  };
  await withStopSignal((signal) => loginMcp({ ...server, extraScopes: flags.scope, onUrl, signal })).finally(
    () => keys?.close(),
  );
  tell(`Signed in to ${name}.`);
}
