import { createHost } from 'capbroker/host';
import { connectProvider } from 'capbroker/provider';
import { inProcess, startSessions } from '#session';
import type { Model } from './model.js';
import { Puppets } from './puppets.js';
import { LOG, RETAIN, TIMEOUTS } from './rules.js';

export const TURN_STOP_MS = 500;

export type Server = Awaited<ReturnType<typeof startServer>>;

/** One process: a host, a provider and their sessions, put together as `openSessions` does it. */
export async function startServer(model: Model, file: string | undefined) {
  const { setup } = model;
  const { scheduleTimeout, now } = model.clock;
  const puppets = new Puppets(model);
  const error = (message: string) => {
    if (!puppets.isDead && !model.had('outage', model.moment))
      model.fail('refusals', `it logged: ${message}`);
  };
  const shared = { scheduleTimeout, now, logger: { error } };
  const host = createHost({ ...shared, ...TIMEOUTS, ...puppets.hostOptions() });
  const provider = await connectProvider({
    ...shared,
    host,
    name: 'app',
    tools: puppets.tools(),
    reconnect: false,
  });
  const options = {
    ...shared,
    host,
    store: file,
    retain: RETAIN[setup.retain],
    runTurn: puppets.runTurn,
    limits: { ...LOG[setup.log], turnStopMs: TURN_STOP_MS, maxReaderLagBytes: 20_000 },
  };
  const { front, close } = await startSessions(
    options,
    { alsoAsksHost: setup.handlers },
    (sessions, context) => ({
      ...inProcess(sessions, context),
      db: context.store.db,
    }),
  );
  // A crash here is of the process and not of the machine, so nothing is gained by waiting for the disk.
  front.db.exec('PRAGMA synchronous = OFF');
  return {
    host,
    provider,
    puppets,
    fetch: front.fetch,
    /** Grows as the store is written. */
    written: () => front.db.written,
    /** SQLite itself then refuses the writes, with the errors of a disk that is read-only or full. */
    setDisk(disk: 'sound' | 'read-only' | 'full') {
      // It takes a bound below the store's size to mean that size.
      const pages = disk === 'full' ? 1 : 2 ** 30;
      front.db.exec(`PRAGMA query_only = ${disk === 'read-only'}; PRAGMA max_page_count = ${pages}`);
    },
    async close() {
      await close();
      await host.close();
      await provider.close();
    },
  };
}
