import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { scratch } from './transports/bundle.js';

const { dependencies, optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Gives `project` a package of this repository's, under `name`. `source` is its name here, or its path. */
export function link(project, name, source = name) {
  const path = join(project, 'node_modules', name);
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(realpathSync(resolve('node_modules', source)), path, 'junction');
}

/**
 * A project outside the repository with the built package and its dependencies, and no dev dependency. `more` maps
 * further names to packages of this repository's, or a dependency to `undefined` to leave it out.
 */
export function installedWith(more = {}) {
  const project = mkdtempSync(join(scratch, 'project-'));
  for (const path of ['dist', 'package.json'])
    cpSync(path, join(project, 'node_modules', 'capbroker', path), { recursive: true });
  const own = Object.keys({ ...dependencies, ...optionalDependencies }).map((name) => [name, name]);
  for (const [name, source] of Object.entries({ ...Object.fromEntries(own), ...more }))
    if (source) link(project, name, source);
  return project;
}

export const urlIn = (project, file) =>
  pathToFileURL(join(project, 'node_modules', 'capbroker', 'dist', file)).href;
