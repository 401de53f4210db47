// The disk is read synchronously, so one call's paths could otherwise keep every other call waiting.
import { Unclear } from './spelling.js';
import { type Disk, within } from './within.js';

// Work is counted in characters of a path, since each step joins and splits all that is before it.
const MOST_WORK = 1_000_000;
const PER_LOOK = 100;
const PER_LISTED_NAME = 2;

/** A `within` for one evaluation of a condition. Once it has done its share of work, every answer is unclear. */
export function rationedWithin(disk: Disk): (path: unknown, folder: string) => boolean {
  let work = 0;
  const check = (subject = '') => {
    if (work > MOST_WORK)
      throw new Unclear(`${subject}cannot be followed, since the call has too many paths, or too long`);
  };
  const counted: Disk = {
    ...disk,
    look(path) {
      work += PER_LOOK + path.length;
      check();
      return disk.look(path);
    },
    list(folder) {
      const names = disk.list(folder);
      work += names.length * PER_LISTED_NAME;
      return names;
    },
  };
  return (path, folder) => {
    // A path may be refused for its spelling, with no look at all.
    if (typeof path === 'string') work += path.length;
    check('within: the path ');
    return within(path, folder, counted);
  };
}
