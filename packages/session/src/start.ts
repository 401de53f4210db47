import { coreOf, Restorer } from '#host';
import { logTo, systemClock } from '#protocol';
import { keepPrivate } from '#transport';
import { Changes } from './changes.js';
import type { Context } from './context.js';
import { Fingerprints } from './fingerprints.js';
import { resolveRetain, resolveSessionLimits } from './limits.js';
import type { SessionsOptions } from './options.js';
import { Sessions } from './sessions.js';
import { openStore, type StoreSettings } from './store/store.js';

/** The way by which clients reach the sessions. */
interface Front {
  close(): unknown;
}

/** Throws a `TypeError` for what could otherwise fail only after the store had been opened. */
export function checkOptions({ host, store, runTurn, durable = false }: SessionsOptions, user: string): void {
  coreOf(host, user);
  if (store !== undefined && (typeof store !== 'string' || store === ''))
    throw new TypeError("store must be a file's path; leave it out to keep sessions in memory.");
  if (typeof durable !== 'boolean') throw new TypeError('durable must be true or false.');
  if (durable && (store === undefined || store === ':memory:'))
    throw new TypeError(
      'durable needs a store: give the path of a file, in which calls can outlast this process.',
    );
  if (runTurn !== undefined && typeof runTurn !== 'function')
    throw new TypeError('runTurn must be a function.');
}

/** Opens the store, joins its sessions to the host, and opens their front. It leaves nothing if it rejects. */
export async function startSessions<Opened extends Front>(
  options: SessionsOptions & Pick<StoreSettings, 'onCutShort'>,
  { alsoAsksHost }: Pick<Context, 'alsoAsksHost'>,
  openFront: (sessions: Sessions, context: Context) => Opened | Promise<Opened>,
): Promise<{ front: Opened; close(): Promise<void> }> {
  const { host, scheduleTimeout = systemClock.scheduleTimeout, now = systemClock.now } = options;
  const core = coreOf(host, 'A session');
  const settings = {
    clock: { scheduleTimeout, now },
    log: logTo(options.logger),
    limits: resolveSessionLimits(options.limits),
  };
  if (options.store !== undefined && options.store !== ':memory:') await keepPrivate(options.store);
  const store = await openStore(options.store, {
    ...settings,
    retain: resolveRetain(options.retain),
    durable: options.durable,
    onCutShort: options.onCutShort,
  });
  const context = {
    ...settings,
    host,
    core,
    restorer: new Restorer(core.workings),
    options,
    store,
    alsoAsksHost,
    changes: new Changes(),
    fingerprints: new Fingerprints(),
  };
  const sessions = new Sessions(context);

  let front: Opened | undefined;
  let closing: Promise<void> | undefined;
  const shutDown = async () => {
    await sessions.close();
    store.stopWriting();
    store.log.finishReaders();
    await front?.close();
    store.db.close();
  };
  const close = () => {
    closing ??= shutDown();
    return closing;
  };
  try {
    sessions.attach();
    front = await openFront(sessions, context);
    return { front, close };
  } catch (error) {
    await close();
    throw error;
  }
}
