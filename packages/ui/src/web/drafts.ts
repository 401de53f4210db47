// What has been typed and not yet sent, kept for as long as the tab. No secret may be given to it.
import { isRecord } from '#protocol';

type Draft = Record<string, unknown>;

const PREFIX = 'capbroker:draft:';
const MOST_IN_MEMORY = 100;
const inMemory = new Map<string, Draft>();

/** A browser may refuse storage, or have no room left. A draft then lasts until the page is reloaded. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

export function loadDraft(key: string): Draft | undefined {
  const draft: unknown =
    inMemory.get(key) ?? withStorage((storage) => JSON.parse(storage.getItem(PREFIX + key) ?? 'null'));
  return isRecord(draft) ? draft : undefined;
}

/** Takes a draft out of storage. Until a reload it can still be loaded, in case its form comes back. */
export const unstoreDraft = (key: string): void => withStorage((storage) => storage.removeItem(PREFIX + key));

export function saveDraft(key: string, draft: Draft): void {
  inMemory.delete(key);
  inMemory.set(key, draft);
  for (const oldest of [...inMemory.keys()].slice(0, -MOST_IN_MEMORY)) inMemory.delete(oldest);
  // If the new one does not fit, the old one must not pass for it.
  unstoreDraft(key);
  withStorage((storage) => storage.setItem(PREFIX + key, JSON.stringify(draft)));
}
