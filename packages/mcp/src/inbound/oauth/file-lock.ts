// A lock between processes: a folder, whose holder keeps touching it. The libraries for this install signal
// handlers and patch `fs`, which is not ours to do in an app. Its time is the system's, as the other holder's is.
import { mkdir, rmdir, stat, utimes } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 25;
const TOUCH_MS = 2_000;
/** A holder that has not touched its lock for this long has died. */
const STALE_MS = 10_000;
const PATIENCE_MS = 90_000;

export const hasCode = (error: unknown, code: string) =>
  error instanceof Error && 'code' in error && error.code === code;

const take = (path: string) =>
  mkdir(path, { mode: 0o700 }).then(
    () => true,
    (error) => (hasCode(error, 'EEXIST') ? false : Promise.reject(error)),
  );

const release = (path: string) => rmdir(path).catch(() => {});

const isStale = (path: string) =>
  stat(path).then(
    ({ mtimeMs }) => Math.abs(Date.now() - mtimeMs) > STALE_MS,
    () => false,
  );

/** Under a second lock, or one waiter could remove the fresh lock of another. */
async function breakIfStale(path: string): Promise<void> {
  if (!(await isStale(path))) return;
  const guard = `${path}.break`;
  if (await take(guard)) {
    if (await isStale(path)) await release(path);
    await release(guard);
  } else if (await isStale(guard)) await release(guard);
}

export async function withFileLock<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await take(path))) {
    if (Date.now() > deadline) throw new Error(`another process has held ${path} for too long`);
    await breakIfStale(path);
    await sleep(POLL_MS);
  }
  const touching = setInterval(() => utimes(path, new Date(), new Date()).catch(() => {}), TOUCH_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(touching);
    await release(path);
  }
}
