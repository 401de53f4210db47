import { execFile } from 'node:child_process';
import { resolve } from 'node:path';

/** How a test starts the real `capbroker` command, from any folder: `spawn(command, [...args, 'serve'])`. */
export const CAPBROKER = {
  command: process.execPath,
  args: [`--import=${import.meta.resolve('tsx')}`, resolve('packages/cli/src/main.ts')],
  env: { TSX_TSCONFIG_PATH: resolve('tsconfig.json') },
};

/** Runs the command to its end. It never rejects: a failure is in `code` and `stderr`. */
export function capbroker(args, { env, ...options } = {}) {
  const all = { timeout: 60_000, ...options, env: { ...process.env, ...CAPBROKER.env, ...env } };
  return new Promise((done) => {
    execFile(CAPBROKER.command, [...CAPBROKER.args, ...args], all, (error, stdout, stderr) =>
      done({ code: error ? error.code : 0, stdout, stderr }),
    ).stdin.end();
  });
}
