// What a config was read from, so that a change to any of it can be noticed.
import { AsyncLocalStorage } from 'node:async_hooks';
import { readdirSync, statSync } from 'node:fs';
import { messageOf } from '#protocol';

type Probe = () => string;

const recording = new AsyncLocalStorage<Sources>();
let readings = 0;

/** Every file and folder that one reading looked at, even those that were missing. */
export class Sources {
  readonly #seen = new Map<string, { readonly probe: Probe; readonly stamp: string }>();

  async record<Result>(read: () => Result): Promise<Awaited<Result>> {
    readings++;
    try {
      return await recording.run(this, read);
    } finally {
      // While it is on, async context slows every promise in the process.
      if (--readings === 0) recording.disable();
    }
  }

  /** Call it before the read, so that a write which overtakes the read counts as a change. */
  note(key: string, probe: Probe): void {
    if (!this.#seen.has(key)) this.#seen.set(key, { probe, stamp: probe() });
  }

  /** The same text for as long as nothing changes further. Undefined while all is as it was read. */
  changes(): string | undefined {
    const changed = [...this.#seen].flatMap(([key, { probe, stamp }]) => {
      const now = probe();
      return now === stamp ? [] : [key, now];
    });
    return changed.length > 0 ? JSON.stringify(changed) : undefined;
  }
}

/** It goes by the path and through links, so it holds however an editor saves. A pipe's times change as it is read. */
function stampOf(path: string): string {
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found) return 'missing';
    return found.isFile() ? [found.ino, found.size, found.mtimeMs, found.ctimeMs].join() : 'no file';
  } catch (error) {
    return messageOf(error);
  }
}

export const noteFile = (path: string): void => recording.getStore()?.note(path, () => stampOf(path));

/** The names in a folder that have this ending. Undefined if it cannot be listed. */
export function namesIn(folder: string, ending: string): string[] | undefined {
  const list = () => {
    try {
      return readdirSync(folder).filter((name) => name.endsWith(ending));
    } catch {
      return undefined;
    }
  };
  recording.getStore()?.note(`${folder}/*${ending}`, () => String(list()));
  return list();
}
