import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError, Option } from 'commander';
import { build } from 'esbuild';
import { buildHost } from '../restart/build-host.js';
import { scenarios } from './scenarios/index.js';
import { QUICK_LIMITS } from './stage.js';

const numberThat = (fits: (value: number) => boolean, what: string) => (text: string) => {
  if (fits(Number(text))) return Number(text);
  throw new InvalidArgumentError(`It must be ${what}.`);
};
const readSize = numberThat((size) => size >= 0.01 && size <= 100, 'from 0.01 to 100');
const names = scenarios.map(({ name }) => name);

const { seed, size, only } = new Command('soak')
  .description('Runs calls under cuts, stalls, kills and long waits, and checks what callers were told.')
  .option('--seed <n>', 'decides the faults', numberThat(Number.isInteger, 'a whole number'), 1)
  .option('--size <share>', '1 is 100,000 calls and a 1 GiB stream', readSize, 1)
  .addOption(new Option('--only <name>', 'run one scenario').choices(names))
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<{ seed: number; size: number; only?: string }>();

/** Bundled, since a TypeScript loader would count in the memory figures. */
async function bundle(outdir: string): Promise<void> {
  await build({
    entryPoints: ['runner.ts', 'provider.ts'].map((file) => fileURLToPath(new URL(file, import.meta.url))),
    tsconfig: fileURLToPath(new URL('../../tsconfig.json', import.meta.url)),
    outdir,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    // `ws` is CommonJS, and requires Node's own modules.
    banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
  });
}

async function passes(name: string, folder: string): Promise<boolean> {
  const started = performance.now();
  const timeout = Math.round(60_000 + 1_200_000 * size);
  console.log(`\n${name}`);
  const args = [name, String(seed), String(size), mkdtempSync(join(folder, name))];
  const runner = fork(join(folder, 'runner.mjs'), args, { execArgv: ['--expose-gc'], timeout });
  const [code] = await once(runner, 'exit');
  if (runner.killed) console.log(`  FAIL something hung: it had not ended after ${timeout} ms`);
  console.log(`       took: ${((performance.now() - started) / 1000).toFixed(1)} s`);
  return code === 0;
}

const folder = mkdtempSync(join(tmpdir(), 'capbroker-soak-'));
try {
  console.log(`seed ${seed}, size ${size}, Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
  console.log(`shortened so that half-opens are noticed quickly: ${JSON.stringify(QUICK_LIMITS)}`);
  await bundle(folder);
  buildHost();
  const failed: string[] = [];
  for (const name of only ? [only] : names) if (!(await passes(name, folder))) failed.push(name);
  console.log(failed.length > 0 ? `\nFailed: ${failed.join(', ')}` : '\nAll checks passed.');
  process.exitCode = failed.length > 0 ? 1 : 0;
} finally {
  rmSync(folder, { recursive: true });
}
