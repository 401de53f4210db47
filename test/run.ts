// Runs every *.test.ts, or with --slow every *.slow.ts; other arguments keep the paths that contain one. Node 20
// expands no globs, and passes when it finds nothing to run, so this finds the files and counts the tests itself.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';

const filters = process.argv.slice(2).filter((arg) => arg !== '--slow');
const suffix = process.argv.includes('--slow') ? '.slow.ts' : '.test.ts';
const folders = ['test', ...readdirSync('packages').map((name) => join('packages', name, 'test'))];
const files = folders
  .filter((folder) => existsSync(folder))
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  )
  .filter((file) => file.endsWith(suffix))
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)))
  .sort();

/** The quick tests of one folder share a process, since loading the source takes longer than most of them do. */
function byFolder(scratch: string): string[] {
  return [...new Set(files.map(dirname))].map((folder) => {
    const entry = join(scratch, `${folder.replace(/\W+/g, '-')}.test.mjs`);
    const own = files.filter((file) => dirname(file) === folder);
    writeFileSync(entry, own.map((file) => `import ${JSON.stringify(pathToFileURL(file))};\n`).join(''));
    return entry;
  });
}

function run(): number {
  if (files.length === 0) {
    console.error('No test file was found.');
    return 1;
  }
  const scratch = mkdtempSync(join(tmpdir(), 'capbroker-test-'));
  const report = join(scratch, 'report.tap');
  const flags = [
    '--import=tsx',
    '--test',
    '--test-concurrency=3',
    '--test-timeout=300000',
    '--test-reporter=spec',
    '--test-reporter-destination=stdout',
    '--test-reporter=tap',
    `--test-reporter-destination=${report}`,
  ];
  const entries = suffix === '.slow.ts' ? files : byFolder(scratch);
  // No test may find the tokens of whoever runs it.
  const env = { ...process.env, XDG_STATE_HOME: join(scratch, 'state') };
  const { status } = spawnSync(process.execPath, [...flags, ...entries], { stdio: 'inherit', env });
  const tap = existsSync(report) ? readFileSync(report, 'utf8') : '';
  rmSync(scratch, { recursive: true });
  if (status !== 0) return 1;
  // Node reports a process with no test in it as one passing test, named after its file.
  const empty = [
    ...(tap.match(/^ok \d+ - .*\.(test\.mjs|slow\.ts)$/gm) ?? []),
    ...files.filter((file) => !/\b(test|describe|inEachBrowser)\(/.test(readFileSync(file, 'utf8'))),
  ];
  if (empty.length === 0 && /^# pass [1-9]/m.test(tap)) return 0;
  console.error(empty.length > 0 ? `These files ran no test:\n${empty.join('\n')}` : 'No test ran.');
  return 1;
}

process.exitCode = run();
