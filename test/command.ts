import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { scratch } from './transports/bundle.js';

/** The `capbroker` command as it ships. `npm test` builds it first. */
export const CLI = resolve('dist/cli/src/main.js');

export const NATIVE = { command: process.execPath, args: [resolve('test/cli/provider.mjs')] };

/** Runs the command to its end. It never rejects: a failure is in `code` and `stderr`. */
export function capbroker(args, { env, input, ...options } = {}) {
  const all = { timeout: 60_000, ...options, env: { ...process.env, ...env } };
  return new Promise((done) => {
    execFile(process.execPath, [CLI, ...args], all, (error, stdout, stderr) =>
      done({ code: error ? error.code : 0, stdout, stderr }),
    ).stdin.end(input);
  });
}

/** Starts a command that serves, and gives the JSON that it prints when ready. It is stopped when the test ends. */
export async function serving(t, args, wrapper = []) {
  const [command, ...rest] = [...wrapper, process.execPath, CLI, ...args, '--json'];
  const child = spawn(command, rest, { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  t.after(() => stop());
  for await (const line of createInterface(child.stdout)) return { ...JSON.parse(line), stop };
  throw new Error(`capbroker ${args[0]} exited before it was ready`);
}

/** The path of a new file, in a folder of its own. Anything but text or bytes is written as JSON. */
export function scratchFile(content, name = 'config.json') {
  const path = join(mkdtempSync(join(scratch, 'file-')), name);
  if (content !== undefined)
    writeFileSync(
      path,
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  return path;
}
