import { hashedPrefix, looksHashed } from '#host';
import { onAbort, waitAtMost } from '#protocol';
import type { Latecomer } from './options.js';
import type { Setting } from './serving.js';

/** How long after its start a provider may hold up a list. Some clients give up at 10 s. */
const LISTING_MS = 4_000;

/** Gives providers that are still starting a moment to join, before something is listed. Undefined if none is. */
export function beforeListing({ options, owner: { clock } }: Setting): Promise<void> | undefined {
  const waits = (options.latecomers?.() ?? []).flatMap(({ since, arrived }) => {
    const left = Math.min(LISTING_MS, since + LISTING_MS - clock.now());
    return left > 0 ? [waitAtMost(clock, arrived, left, 'startup')] : [];
  });
  return waits.length > 0 ? Promise.all(waits).then(() => {}) : undefined;
}

/** A bare name may be anyone's. */
function mayOwn(provider: string, name: string): boolean {
  if (name.includes('/')) return name.startsWith(`${provider}/`);
  if (name.includes('__')) return name.startsWith(`${provider}__`);
  return !looksHashed(name) || name.startsWith(hashedPrefix(provider));
}

function firstArrival(awaited: readonly Latecomer[], signal: AbortSignal): Promise<unknown> {
  let unwatch = () => {};
  const aborted = new Promise<void>((resolve) => {
    unwatch = onAbort(signal, () => resolve());
  });
  return Promise.race([aborted, ...awaited.map(({ arrived }) => arrived)]).finally(unwatch);
}

/** The name by which the host knows the tool that a client has named. It waits for a provider that may bring it. */
export function hostNameOf(
  setting: Setting,
  name: string,
  sessionId: string,
  stop: { readonly signal: AbortSignal },
): string | Promise<string> {
  const { core, options } = setting;
  const known = core.findByModelName(name, sessionId);
  const awaited = options.latecomers?.().filter((one) => mayOwn(one.name, known ?? name)) ?? [];
  const isThere = () => core.workings.directory.findTool(known ?? name, sessionId).length > 0;
  if (awaited.length === 0 || stop.signal.aborted || isThere()) return known ?? name;
  return firstArrival(awaited, stop.signal).then(() => hostNameOf(setting, name, sessionId, stop));
}
