import { createHost, type Host } from 'capbroker/host';
import { connectProvider } from 'capbroker/provider';
import { inProcess, startSessions } from '#session';
import type { Model } from './model.js';
import { Puppets } from './puppets.js';
import type { Remote } from './remote.js';
import { LOG, RETAIN, TIMEOUTS } from './rules.js';

const TURN_STOP_MS = 500;

export type Server = Awaited<ReturnType<typeof startServer>>;

/** Small enough that a result is often cut off between two of its chunks. */
const CHUNKED = { chunkBytes: 2_048, bulkWindowBytes: 16_384 };

interface Start {
  /** The provider, if it is not in this process. */
  readonly remote?: Remote;
  /** Whether that joins before the store opens. */
  readonly isFirst?: boolean;
  /** A process that goes on, and has only closed its sessions. */
  readonly kept?: { readonly host: Host; readonly puppets: Puppets };
}

/** One process: a host, a provider and their sessions, put together as `openSessions` does it. */
export async function startServer(
  model: Model,
  file: string | undefined,
  { remote, isFirst = false, kept }: Start,
) {
  const { setup } = model;
  const { scheduleTimeout, now } = model.clock;
  const puppets = kept?.puppets ?? new Puppets(model);
  const error = (message: string) => {
    if (!puppets.isDead && !model.had('outage', model.moment))
      model.fail('refusals', `it logged: ${message}`);
  };
  const shared = { scheduleTimeout, now, logger: { error } };
  const host =
    kept?.host ?? createHost({ ...shared, ...TIMEOUTS, ...puppets.hostOptions(), limits: remote && CHUNKED });
  await remote?.meet(host, isFirst);
  const provider = remote
    ? undefined
    : await connectProvider({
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
    durable: setup.durable,
    retain: RETAIN[setup.retain],
    runTurn: puppets.runTurn,
    limits: { ...LOG[setup.log], turnStopMs: TURN_STOP_MS, maxReaderLagBytes: 20_000 },
  };
  const { front, close } = await host.own(() =>
    startSessions(options, { alsoAsksHost: setup.handlers }, (sessions, context) => ({
      ...inProcess(sessions, context),
      db: context.store.db,
    })),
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
    closeSessions: close,
    async close() {
      // A durable host is closed as an app would do it, which parks its calls and then closes its sessions.
      if (!remote) await close();
      await host.close();
      await provider?.close();
    },
  };
}
