// Writes the declarations in dist/.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { installed } from './build-carried.js';

const IMPORT = /(from |import ?\(?)['"]([^'"]+)['"]/g;

const modules = new Map(
  Object.entries({ ...manifest.exports, ...manifest.imports }).flatMap(([name, target]) =>
    typeof target === 'string' ? [] : [[name.replace(/^\./, 'capbroker'), target.default]],
  ),
);

const isPresent = (specifier: string) =>
  /^(\.|node:)/.test(specifier) || installed.some((name) => `${specifier}/`.startsWith(`${name}/`));

/**
 * A file with a public type may have private ones too, which name a library that is carried without its types.
 * A test of the API report sees that no public type does.
 */
const excused = (line: string) =>
  [...line.matchAll(IMPORT)].every(([, , specifier = '']) => isPresent(specifier))
    ? line
    : `// @ts-ignore\n${line}`;

/**
 * Makes a file find our other packages by path, since the resolution that CommonJS projects default to knows no
 * `imports`. Returns the files that it needs.
 */
function link(path: string): string[] {
  const folder = posix.dirname(path);
  const needed: string[] = [];
  const byPath = (_whole: string, lead: string, name: string) => {
    const target = modules.get(name);
    const specifier = target ? `./${posix.relative(folder, target)}` : name;
    if (specifier.startsWith('.')) needed.push(posix.join(folder, specifier.replace(/\.js$/, '.d.ts')));
    return `${lead}'${specifier}'`;
  };
  const lines = readFileSync(path, 'utf8').replace(IMPORT, byPath).split('\n');
  writeFileSync(path, lines.map(excused).join('\n'));
  return needed;
}

/** Keeps only the files that a public entry leads to. */
export function writeDeclarations(): void {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--emitDeclarationOnly'], {
    stdio: 'inherit',
  });
  const all = readdirSync('dist', { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.d.ts'))
    .map((file) => posix.join('dist', file.replaceAll('\\', '/')));
  const published = JSON.stringify([manifest.exports, manifest.imports]);
  const reached = new Set(all.filter((path) => published.includes(`"./${path}"`)));
  for (const path of reached) for (const needed of link(path)) if (all.includes(needed)) reached.add(needed);
  for (const path of all) if (!reached.has(path)) rmSync(path);
}
