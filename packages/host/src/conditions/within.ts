// Whether a path leads into a folder. Pure: the disk is passed in.
import { type Flavour, readingsOf, type Spelling, spell, Unclear } from './spelling.js';

/** A file system, as far as it is read here. A method throws `Unclear` if it cannot tell. */
export interface Disk {
  readonly flavour: Flavour;
  home(): string;
  /** A link's target, or anything else's path as the disk itself spells it. Only the last name may be a link. */
  look(path: string): { readonly link: string } | { readonly real: string } | undefined;
  /** The names in a folder, and none if there is no such folder. */
  list(folder: string): readonly string[];
}

const MOST_LINKS = 40;
/** A name that may have a twin in Unicode. Three characters of ASCII have one too. */
const MAY_HAVE_TWIN = /[^ -~]|[K;`]/;

/** Where a path leads. If it ends in a link, a tool that reads acts on `target`, and one that deletes on `entry`. */
interface Place {
  readonly entry: string;
  readonly target: string;
}

/** The path of a name that is not there. */
function unborn(folder: string, name: string, disk: Disk): string {
  const isTwin = (other: string) => other.normalize() === name.normalize();
  if (MAY_HAVE_TWIN.test(name) && disk.list(folder).some(isTwin))
    throw new Unclear('has a name that the disk spells with other Unicode characters');
  const { flavour } = disk;
  return flavour.join(
    folder,
    flavour.sep === '/' ? name : name.replace(/[a-z]/g, (one) => one.toUpperCase()),
  );
}

/** Goes name by name as the system would, and on through folders that a tool could yet make. */
function follow(start: Spelling, disk: Disk): Place {
  const { flavour } = disk;
  let links = 0;
  const step = (from: string, name: string): Place => {
    const path = flavour.join(from, name);
    // These lead somewhere else for each process that asks.
    if (/^\/(proc|dev\/fd)\//.test(path)) throw new Unclear("leads through a process's own files");
    const found = disk.look(path);
    if (found && 'link' in found) {
      if (++links > MOST_LINKS) throw new Unclear('leads through a loop of links');
      return { entry: path, target: walk(from, spell(found.link, flavour)).target };
    }
    const { root = '', names } = spell(found?.real ?? unborn(from, name, disk), flavour);
    const target = flavour.join(root, ...names);
    return { entry: target, target };
  };
  const walk = (from: string, { root, names }: Spelling): Place =>
    names.reduce(
      ({ target }, name) => step(target, name),
      root ? step(root, '') : { entry: from, target: from },
    );
  return walk('', start);
}

const loosely = (path: string) => path.normalize().toUpperCase().toLowerCase();

function holds(folder: string, path: string, { sep }: Flavour): boolean {
  const closed = (text: string) => (text.endsWith(sep) ? text : text + sep);
  if (closed(path).startsWith(closed(folder))) return true;
  if (!loosely(closed(path)).startsWith(loosely(closed(folder)))) return false;
  throw new Unclear("within: the path is in the folder only on a disk that ignores a name's case or form");
}

function about<Result>(subject: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof Unclear ? new Unclear(`within: the ${subject} ${error.message}`) : error;
  }
}

const readFolder = (folder: string, disk: Disk) =>
  readingsOf(
    folder.replace(/^~(?=$|[/\\])/, () => disk.home()),
    disk.flavour,
  );

/** Throws `Unclear` for a folder whose very spelling leaves it in doubt. */
export function checkFolder(folder: string, disk: Disk): void {
  about('folder', () => readFolder(folder, disk));
}

/** Whether the path is the folder or is below it. Throws `Unclear` unless every way to read the two agrees. */
export function within(path: unknown, folder: string, disk: Disk): boolean {
  const { flavour } = disk;
  const places = about('path', () => readingsOf(path, flavour).map((reading) => follow(reading, disk)));
  const folders = about('folder', () => readFolder(folder, disk).map((reading) => follow(reading, disk)));
  const answers = folders.flatMap((home) =>
    places.flatMap(({ entry, target }) => [
      holds(home.target, target, flavour),
      entry === home.entry || holds(home.target, entry, flavour),
    ]),
  );
  if (new Set(answers).size > 1)
    throw new Unclear('within: the path is inside the folder or outside it, depending on how it is read');
  return answers.includes(true);
}
