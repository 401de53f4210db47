import { type EventEmitter, once } from 'node:events';
import { type Channel, contain, inert, isRecord, type Log, messageOf, type PortLike } from '#protocol';
import { ChildEnded, portChannel, within } from '#transport';
import type { Resident } from './resident.js';
import type { Birth } from './supervisor.js';

/** A worker or a process that the app has started. */
export interface Started {
  /** One end of a `MessageChannel`. The provider has the other. */
  readonly port: PortLike;
  /** Settles when it has ended: with its exit code, as `once(child, 'exit')` does, or with a text or an error. */
  readonly exited: PromiseLike<unknown>;
  /** Ends it by force. It is called once, even if it has ended by then. */
  stop(): unknown;
}

/** A Node `Worker` or an Electron `UtilityProcess`, which is its own port. The provider has its `parentPort`. */
export type Helper = EventEmitter &
  Pick<PortLike, 'postMessage'> &
  ({ terminate(): unknown } | { kill(): unknown });

const isHelper = (given: unknown): given is Helper =>
  isRecord(given) && 'postMessage' in given && ('terminate' in given || 'kill' in given);

export function startedOf(given: Started | Helper): Started {
  if (!isHelper(given)) return given;
  // Only the first error is heard through `exited`, and an unheard one would end the app.
  given.on('error', () => {});
  const stop = () => ('terminate' in given ? given.terminate() : given.kill());
  return { port: given, exited: once(given, 'exit'), stop };
}

/** How far apart its exit and the end of its messages may come. */
const TRAILING_MS = 100;
/** How long it has to end once it has been stopped. */
const STOPPING_MS = 5_000;

export const inTime = (work: Promise<unknown>): Promise<boolean> => within(STOPPING_MS, work);

function describeExit(exit: unknown): string {
  const [code, signal]: unknown[] = Array.isArray(exit) ? exit : [exit];
  if (typeof code === 'number') return `it exited with code ${code}`;
  if (typeof signal === 'string') return `it was ended by ${signal}`;
  return typeof code === 'string' || code instanceof Error ? inert(messageOf(code)) : 'it exited';
}

/** Throws a `TypeError` unless this is what `start` must give. */
function channelOf(started: Started): Channel {
  if (typeof started?.stop !== 'function' || typeof started.exited?.then !== 'function')
    throw new TypeError('start must give a Worker, a UtilityProcess, or { port, exited, stop }');
  return portChannel(started.port);
}

/** Stops one that will not be used, as far as it can be. */
export function discard(started: Started, log: Log): void {
  contain(() => Promise.resolve(started?.exited));
  contain(() => started?.port?.close?.());
  contain(
    () => started?.stop?.(),
    (error) => log('warn', `stop threw: ${messageOf(error)}`),
  );
}

export function residentOf(started: Started, stopMs: number, { log, down }: Birth): Resident {
  const inner = channelOf(started);
  const exited = Promise.resolve(started.exited).then(
    describeExit,
    (error) => `it failed: ${inert(messageOf(error))}`,
  );
  const end = async () => {
    inner.close();
    await within(stopMs, exited);
    discard(started, log);
    if (await inTime(exited)) return exited;
    const stuck = `it had not exited ${STOPPING_MS / 1000} s after stop was called, and may still be running`;
    log('warn', stuck);
    return stuck;
  };
  let ending: Promise<string> | undefined;
  const stop = () => {
    ending ??= end();
    return ending;
  };
  let onPortClosed = () => {};
  const portClosed = new Promise<void>((resolve) => {
    onPortClosed = resolve;
  });
  // New calls wait from the first sign of its end, though the link lasts until the whole story is known.
  void exited
    .then(down)
    .then(() => within(TRAILING_MS, portClosed))
    .then(stop);
  void portClosed
    .then(() => within(TRAILING_MS, exited))
    .then((hasExited) => hasExited || down('its port has closed'));

  const listen: Channel['listen'] = (listener) =>
    inner.listen({
      message: (bytes) => listener.message(bytes),
      closed(fault) {
        onPortClosed();
        if (fault) listener.closed(fault);
        else void stop().then((how) => listener.closed(new ChildEnded('connection_lost', how)));
      },
    });
  return { channel: { ...inner, listen }, stop };
}
