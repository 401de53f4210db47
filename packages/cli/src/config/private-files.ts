import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { keepPrivate } from '#transport';
import { addressFileOf, USUAL_STORE } from '../flags.js';
import type { Config } from './types.js';

/** Names every private file before any entry starts, so that no sandboxed one sees it even for a moment. */
export async function hideFromSandboxes({ entries, files = [] }: Config, store = ':memory:'): Promise<void> {
  const targets = entries.map(({ target }) => target);
  if (!targets.some((target) => 'sandbox' in target)) return;
  const written = [
    ...(store === ':memory:' ? [] : [store, addressFileOf(store)]),
    ...targets.flatMap((target) => ('url' in target && target.oauth && target.oauth.tokenFile) || []),
  ];
  // A folder that is missing could be kept from a child only by fixing the one above. Its user reports a failure.
  await Promise.allSettled(written.map((file) => mkdir(dirname(file), { recursive: true, mode: 0o700 })));
  // `serve` may have run here, though this command opens no store or another.
  const left = existsSync(dirname(USUAL_STORE)) ? [USUAL_STORE, addressFileOf(USUAL_STORE)] : [];
  await keepPrivate(...files, ...written, ...left);
}
