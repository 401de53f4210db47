import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, stat, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, extname, join, resolve } from 'node:path';
import { createHost } from 'capbroker/host';
import { terminalForms } from 'capbroker/ui';
import { inert, type ToolResult } from '#protocol';
import { withStopSignal } from '../stop-signal.js';
import { UsageError } from '../usage-error.js';
import { narrate } from './narrator.js';
import { type Ask, showRestart } from './restart.js';

const TIMEOUT_MS = 30_000;

async function chooseFolder(given: string | undefined): Promise<string> {
  if (given === undefined) return dirname(createRequire(import.meta.url).resolve('zod/package.json'));
  const found = await stat(given).catch(() => undefined);
  if (!found?.isDirectory()) throw new UsageError(`${given} is not a folder. Name one, or leave it out.`);
  return resolve(given);
}

function answerWithDefaults(say: (line: string) => void): Ask {
  return ({ message, fields }) => {
    say(`    ${inert(message)}`);
    say('    There is no terminal to ask in, so the defaults are taken:');
    for (const field of fields) say(inert(`      ${field.label} = ${JSON.stringify(field.default)}`));
    return { action: 'accept' };
  };
}

async function save({ content: [block] }: ToolResult): Promise<{ path: string; bytes: number } | undefined> {
  if (block?.type !== 'blob') return undefined;
  // The name is the provider's text, so it gets no say in where the file goes.
  const name = (block.name ?? '').replace(/[^\p{L}\p{N} ._-]/gu, '_').replace(/^\.+/, '') || 'archive.zip';
  const path = join(await mkdtemp(join(tmpdir(), 'capbroker-demo-')), name);
  await writeFile(path, block.data);
  return { path, bytes: block.data.length };
}

/** The first act: a call with a form, progress and a large result, between two processes. */
async function showArchive(folder: string, onInteraction: Ask, say: (line: string) => void) {
  const host = createHost({ timeoutMs: TIMEOUT_MS, onInteraction });
  narrate(host, TIMEOUT_MS, say);

  const { url, token } = await host.listen();
  const env = { ...process.env, CAPBROKER_URL: url, CAPBROKER_TOKEN: token };
  const child = fork(new URL(`./archiver${extname(import.meta.url)}`, import.meta.url), { env });
  const exited = once(child, 'exit');
  try {
    say(`The host (pid ${process.pid}) listens on ${url}.`);
    const died = exited.then(([code]) => Promise.reject(new Error(`the provider exited with code ${code}`)));
    const tool = await Promise.race([host.waitForTool('archive'), died]);
    say(`The provider "${tool.provider}" (pid ${child.pid}) has published "${tool.name}". Calling it:`);
    const saved = await save(await host.call('archive', { folder }));
    say(saved ? `Saved ${(saved.bytes / 2 ** 20).toFixed(1)} MiB to ${saved.path}` : 'Nothing was archived.');
    return saved;
  } finally {
    await host.close();
    child.kill();
    await exited;
  }
}

export async function runDemo(options: {
  readonly folder: string | undefined;
  readonly json: boolean;
}): Promise<void> {
  const folder = await chooseFolder(options.folder);
  const output = options.json ? process.stderr : process.stdout;
  const say = (line: string) => output.write(`${line}\n`);
  const ask = process.stdin.isTTY && output.isTTY ? terminalForms({ output }) : answerWithDefaults(say);
  const saved = await showArchive(folder, ask, say);
  say('\nNext, a call that outlives its host.');
  const restart = await withStopSignal((signal) => showRestart({ say, ask, signal }));
  if (options.json) process.stdout.write(`${JSON.stringify({ saved: saved ?? null, restart })}\n`);
}
