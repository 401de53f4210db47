import { open, rename, rm } from 'node:fs/promises';
import { randomId } from '#protocol';

/** Replaces a file, wholly or not at all, with one that only its owner can read. `keepPrivate` hides the draft with it. */
export async function writePrivately(path: string, text: string): Promise<void> {
  const draft = `${path}.${randomId(8)}.tmp`;
  try {
    const file = await open(draft, 'wx', 0o600);
    await file
      .writeFile(text)
      .then(() => file.sync())
      .finally(() => file.close());
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
