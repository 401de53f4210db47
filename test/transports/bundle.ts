import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

/** A folder that lasts as long as this test file's process. */
export const scratch = mkdtempSync(join(tmpdir(), 'capbroker-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}.ts`, import.meta.url));

/** The path of a fixture as plain JavaScript: tsx does not load in workers on Node 20, and starts slowly. */
export function bundle(name) {
  const outfile = join(scratch, `${name}.mjs`);
  buildSync({
    entryPoints: [fixture(name)],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  });
  return outfile;
}
