import { contain, describeLimit, messageOf, onAbort, randomId, waitAtMost, whenAborted } from '#protocol';
import { checkCommand, DEFAULT_STOP_MS } from '#transport';
import type { Joined } from '../joining.js';
import { provenanceOfEntrant } from '../provenance.js';
import type { Runtime } from '../runtime.js';
import { checkName, didNotStart, lifeOf, type Resident } from './resident.js';
import { discard, type Helper, inTime, residentOf, type Started, startedOf } from './started.js';
import type { Begin, Birth, Supervisor } from './supervisor.js';

/** A provider that the app starts in its own way, such as in a worker or an Electron `utilityProcess`. */
export interface SuperviseOptions {
  /** The provider's name, whatever it calls itself. */
  readonly name: string;
  /** Starts it, each time afresh. `signal` aborts if it is no longer wanted. */
  start(context: { readonly signal: AbortSignal }): Started | Helper | Promise<Started | Helper>;
  /** Makes it visible to this session alone. */
  readonly sessionId?: string;
  /** Whether to start it again, with backoff, when it ends other than by closing its provider. Default: true. */
  readonly restart?: boolean;
  /** How long it has to clean up and exit, once its port is closed, before `stop` is called. Default: 500. */
  readonly stopMs?: number;
}

/** The app's `start` may hang or ignore its signal. What it gives too late is stopped. */
async function startResident(
  options: SuperviseOptions,
  birth: Birth,
  { clock, limits }: Runtime,
): Promise<Resident> {
  const { signal, log } = birth;
  signal.throwIfAborted();
  const unwanted = new AbortController();
  const unwatch = onAbort(signal, () => unwanted.abort(signal.reason));
  const starting = (async () => startedOf(await options.start({ signal: unwanted.signal })))();
  try {
    const work = Promise.race([starting, whenAborted(unwanted.signal)]);
    if (!(await waitAtMost(clock, work, limits.startupMs, 'startup')))
      throw new Error(`start took longer than ${describeLimit(limits, 'startupMs')}`);
    // If it is no longer wanted it is still taken, so that closing waits for its end as for any other's.
    if (!(await inTime(starting))) throw signal.reason;
    return residentOf(await starting, options.stopMs ?? DEFAULT_STOP_MS, birth);
  } catch (cause) {
    unwanted.abort(cause);
    contain(async () => discard(await starting, log));
    signal.throwIfAborted();
    throw didNotStart(options.name, messageOf(cause), cause);
  } finally {
    unwatch();
  }
}

export function supervise(
  options: SuperviseOptions,
  supervisor: Supervisor,
  runtime: Runtime,
  first: AbortSignal,
): Promise<Joined> {
  checkName(options?.name, 'host.supervise');
  const { name, sessionId, restart, stopMs } = options;
  if (typeof options.start !== 'function')
    throw new TypeError('host.supervise needs start, a function that starts the provider.');
  checkCommand({ stopMs });
  const begin: Begin = async (birth) => lifeOf(name, await startResident(options, birth, runtime), birth);
  const provenance = provenanceOfEntrant('app', sessionId);
  return supervisor.keep(
    { name, sessionId, credential: `app:${randomId(16)}`, provenance, restart },
    begin,
    first,
  );
}
