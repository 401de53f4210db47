import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

const RELEASE = '1c93061cbc042668d87ac548418d0ffd9928b2d1';

/** Builds the released commit as `folder`'s `node_modules/capbroker`, unless it is there, and returns that path. */
export function buildRelease(folder: string): string {
  const installed = resolve(folder, 'node_modules', 'capbroker');
  if (existsSync(installed)) return installed;
  mkdirSync(dirname(installed), { recursive: true });
  const source = mkdtempSync(join(resolve(folder), 'release-'));
  execSync(`git archive ${RELEASE} | tar -x -C "$SOURCE"`, { env: { ...process.env, SOURCE: source } });
  execSync('npm run -s setup && npm run -s build', { cwd: source });
  // Under node_modules its own imports are left alone by tsx, which would send them to today's source.
  renameSync(source, installed);
  return installed;
}
