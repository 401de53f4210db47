// Finds the settings that bear on a config: the user's, the system's, and those of each folder of its project.
import { realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import { UsageError } from '../usage-error.js';
import type { App, Place } from './apps/app.js';
import { type ConfigDocument, differ, TWICE } from './document.js';
import { openExisting } from './open.js';
import type { Scope } from './restriction.js';

const realOf = (folder: string) => realpath(folder).catch(() => folder);

/** The folder, and each one above it. */
const upFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];

/** The part of a file that is for this workspace. An app may know it by the path that a link leads to. */
export async function projectOf(app: App, document: ConfigDocument, place: Place) {
  const { root } = document;
  if (!root || !app.projectsIn) return undefined;
  const direct = app.projectsIn(root, place);
  const [project, ...repeats] =
    direct.length > 0 ? direct : app.projectsIn(root, { ...place, workspace: await realOf(place.workspace) });
  const other = project && repeats.find(({ node }) => differ(node, project.node));
  if (other) throw new UsageError(`${document.locate(other.node)}: ${other.label}: ${TWICE}.`);
  return project;
}

/** The folders above the workspace, and those on the way down to `cwd`. Home is not every folder's project. */
async function foldersAround({ workspace, home }: Place, cwd: string): Promise<string[]> {
  const [realWorkspace, realCwd, realHome] = await Promise.all([
    realOf(workspace),
    realOf(cwd),
    realOf(home),
  ]);
  const deepest = upFrom(realCwd).includes(realWorkspace) ? realCwd : realWorkspace;
  return [...new Set([...upFrom(workspace), ...upFrom(deepest)])].filter(
    (folder) => ![workspace, home, realHome].includes(folder),
  );
}

/**
 * The scopes that the app would read in the workspace, the most general first. Then the same for each folder around
 * it that has settings of its own, since the app may have been started there, or take that as the project's root.
 */
export async function scopesAround(
  app: App,
  file: string,
  document: ConfigDocument,
  place: Place,
  cwd: string,
): Promise<[Scope[], ...Scope[][]]> {
  const opened = new Map([[file, Promise.resolve([document])]]);
  const open = (path: string) => {
    const opening = opened.get(path) ?? openExisting(path);
    opened.set(path, opening);
    return opening;
  };
  const scopesIn = async (workspace: string): Promise<Scope[]> => {
    const there = { ...place, workspace };
    const files = new Set([...(app.neighbours?.(file, there) ?? []), file]);
    const documents = (await Promise.all([...files].map(open))).flat();
    const projects = await Promise.all(documents.map((each) => projectOf(app, each, there)));
    return documents.flatMap((each, at) =>
      [each.root, projects[at]?.node].flatMap((node) => (node ? [{ document: each, node }] : [])),
    );
  };
  const own = await scopesIn(place.workspace);
  const known = new Set(own.map(({ node }) => node));
  const others = await Promise.all((await foldersAround(place, cwd)).map(scopesIn));
  return [own, ...others.filter((scopes) => scopes.some(({ node }) => !known.has(node)))];
}
