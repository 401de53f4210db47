// What has been typed and not yet sent, kept for as long as the tab. No secret may be given to it.
import { isRecord } from '#protocol';

type Draft = Record<string, unknown>;

const PREFIX = 'capbroker:draft:';
const MOST_IN_MEMORY = 100;
/** A form that is not shown again this soon after a reload is taken to have ended meanwhile. */
const RETURN_MS = 10_000;
const inMemory = new Map<string, Draft>();

export const formKeyOf = (requestId: string): string => `form:${requestId}`;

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

function remember(key: string, draft: Draft): void {
  inMemory.delete(key);
  inMemory.set(key, draft);
  for (const oldest of [...inMemory.keys()].slice(0, -MOST_IN_MEMORY)) inMemory.delete(oldest);
}

export function saveDraft(key: string, draft: Draft): void {
  remember(key, draft);
  // If the new one does not fit, the old one must not pass for it.
  unstoreDraft(key);
  withStorage((storage) => storage.setItem(PREFIX + key, JSON.stringify(draft)));
}

/** The keys of the forms' drafts that an earlier page stored, and that this one has not taken up. */
const leftovers = () =>
  (withStorage(Object.keys) ?? [])
    .filter((stored) => stored.startsWith(PREFIX + formKeyOf('')))
    .map((stored) => stored.slice(PREFIX.length))
    .filter((key) => !inMemory.has(key));

/** Takes them out of storage, but for those of the requests that still wait. */
export function unstoreLeftovers(waitingIds: readonly string[]): void {
  const wanted = new Set(waitingIds.map(formKeyOf));
  for (const key of leftovers().filter((one) => !wanted.has(one))) {
    const draft = loadDraft(key);
    if (draft) remember(key, draft);
    unstoreDraft(key);
  }
}

/** For a page that cannot tell which requests still wait. */
export function unstoreLeftoversLater(): void {
  if (leftovers().length > 0) setTimeout(() => unstoreLeftovers([]), RETURN_MS);
}
