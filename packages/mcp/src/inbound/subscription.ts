import type { Client, SubscriptionFilter } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { pause } from '#protocol';
import { missesAfter, reopenMs } from './list-pace.js';

/** What becomes of the stream on which a server tells of changes. */
export interface StreamWatcher {
  opened(): void;
  /** It has ended, or with an error, could not be opened. */
  lost(error?: unknown): void;
}

/** A 2026 server tells of changes only on a subscription. This keeps one open until the signal aborts. */
export async function keepSubscribed(
  client: Client,
  filter: SubscriptionFilter,
  watcher: StreamWatcher,
  { signal, clock, limits }: OwnerContext,
): Promise<void> {
  for (let misses = 0; !signal.aborted; ) {
    const began = clock.now();
    try {
      const { honoredFilter, closed } = await client.listen(filter, { signal, timeout: limits.startupMs });
      if (Object.values(honoredFilter).some(Boolean)) watcher.opened();
      await closed;
      watcher.lost();
    } catch (error) {
      watcher.lost(error);
    }
    misses = missesAfter(misses, clock.now() - began);
    await pause(clock, reopenMs(misses), 'reconnect', signal);
  }
}
