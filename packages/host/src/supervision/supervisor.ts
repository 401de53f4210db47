import { backoffMs, type Channel, ConnectionError, type Log, messageOf, pause } from '#protocol';
import type { Connection } from '../connection.js';
import { type Connections, nameTaken } from '../connections.js';
import { type Joined, join } from '../joining.js';
import type { Runtime } from '../runtime.js';
import type { Ward, WardTerms } from './ward.js';
import type { Wards } from './wards.js';

/** One life of a supervised provider. */
export interface Life {
  /** Resolves, with how it ended, when nothing of it is left. It never rejects. */
  readonly ended: Promise<string>;
  stop(): void;
}

/** What a life is started with. */
export interface Birth {
  /** Aborts if the life is no longer wanted before it has begun. */
  readonly signal: AbortSignal;
  /** Puts the provider's name before each line. */
  readonly log: Log;
  /** Lets the provider in. It is up from its next registration until its link ends. */
  join(channel: Channel): Promise<Connection>;
  /** Says that it is down, before its link has ended or although that lives on. */
  down(reason: string): void;
}

/** Begins a life. It must leave nothing behind when it rejects. */
export type Begin = (birth: Birth) => Promise<Life>;

export interface Charge extends WardTerms {
  readonly credential: string;
  readonly provenance: string;
}

const FIRST_RESTART_MS = 100;
const SLOWEST_RESTART_MS = 30_000;
/** After living this long, a crash is a new misfortune and not part of a loop. */
const STEADY_MS = 10_000;

/** Whole, since a child's last words come at the end. */
const reasonOf = (error: unknown) => (error instanceof ConnectionError ? error.message : messageOf(error));

/** Starts providers, and starts each again with backoff whenever it ends. */
export class Supervisor {
  constructor(
    private readonly wards: Wards,
    private readonly connections: Connections,
    private readonly runtime: Runtime,
  ) {}

  /** Only the first start may reject: that is a mistake to report, where a later failure is an outage to wait out. */
  async keep(charge: Charge, begin: Begin, first: AbortSignal): Promise<Joined> {
    const { connections, runtime } = this;
    const { name, sessionId, credential, provenance } = charge;
    // One that has just failed may still be on its way out.
    for (const { ended } of this.wards.failedOf(charge)) if (ended) await ended;
    // Held across restarts, so that nobody takes the name while the provider is down.
    const disclaim = connections.names.claim({ name, sessionId, credential });
    if (!disclaim) throw nameTaken(name);
    const ward = this.wards.open(charge);
    const log: Log = (level, message) => runtime.log(level, `${name}: ${message}`);
    const identify = () => ({ name, sessionId, credential, provenance, ward });
    const start = (signal: AbortSignal) =>
      begin({
        signal,
        log,
        join: (channel) => join(channel, identify, connections, runtime, signal),
        down: (reason) => void (ward.state === 'up' && ward.down(reason)),
      });

    const life = await start(first).catch((error) => {
      disclaim();
      if (first.aborted) ward.close();
      else ward.down(reasonOf(error), { forGood: true });
      throw error;
    });
    const closing = new AbortController();
    const ended = this.#keepAlive(life, start, ward, log, closing.signal).then(disclaim);
    ward.ended = ended;
    return {
      name,
      close() {
        ward.close();
        closing.abort();
        return ended;
      },
    };
  }

  retire(name: string): void {
    const ward = this.wards.find(name, undefined);
    if (!ward) return;
    ward.close();
    this.connections.names.release(name);
    for (const connection of this.connections.all()) if (connection.ward === ward) connection.withdraw();
  }

  async #keepAlive(
    first: Life,
    start: (signal: AbortSignal) => Promise<Life>,
    ward: Ward,
    log: Log,
    closing: AbortSignal,
  ): Promise<void> {
    const { clock } = this.runtime;
    const failed = (error: unknown) => {
      if (!closing.aborted) log('error', messageOf(error));
      ward.down(reasonOf(error));
      return undefined;
    };
    let life: Life | undefined = first;
    closing.addEventListener('abort', () => life?.stop());
    for (let failures = 0; ; failures++) {
      const born = clock.now();
      if (life) ward.down(await life.ended);
      if (ward.state !== 'restarting') return;
      if (clock.now() - born >= STEADY_MS) failures = 0;
      const wait = backoffMs(failures, FIRST_RESTART_MS, SLOWEST_RESTART_MS, Math.random());
      const paused = pause(clock, wait, 'restart', closing);
      log('warn', `restarting in ${wait} ms`);
      await paused;
      if (closing.aborted) return;
      life = await start(closing).catch(failed);
      if (closing.aborted) life?.stop();
    }
  }
}
