import type { OwnerContext } from 'capbroker/host';
import { describeLimit, messageOf, onAbort, schedulePeerTimeout } from '#protocol';
import type { Catalog } from '../catalog.js';
import type { Prepare } from '../connection.js';
import { requestOwner } from '../delivery.js';
import type { Dialer } from '../dial.js';
import { followTools } from '../follow.js';
import { Roots } from '../roots.js';
import { SignInRequired } from '../sign-in-required.js';
import { Switchboard } from '../switchboard.js';
import { type Fittings, Lane } from './lane.js';

/** What the next lane is opened with. */
export interface Opening {
  readonly knownToBeOld: boolean;
  /** The working directory of the session that it is for. */
  readonly cwd: string | undefined;
  readonly signal: AbortSignal;
}

/** Connects and lists the tools, within `startupMs`. It leaves nothing if it rejects. */
export type OpenLane = (opening: Opening) => Promise<Lane>;

export function laneOpener(
  dialer: Dialer,
  catalog: Catalog,
  givesRoots: boolean,
  onOpen: (lane: Lane) => void,
  context: OwnerContext,
): OpenLane {
  const { clock, limits } = context;
  let count = 0;

  async function connect({ knownToBeOld, cwd, signal }: Opening): Promise<Lane> {
    let fittings: Fittings | undefined;
    const prepare: Prepare = (client, tasks) => {
      const switchboard = new Switchboard(client, clock.now);
      fittings = { switchboard, tasks, roots: new Roots(client, givesRoots, cwd, () => switchboard.isIdle) };
    };
    const connection = await dialer.dial(knownToBeOld, prepare, signal);
    try {
      if (!fittings) throw new Error('its client was never prepared');
      const lane = new Lane(++count, connection, fittings, clock);
      void connection.ended.then(() => catalog.drop(lane.id));
      onOpen(lane);
      await followTools(
        connection,
        async (tools) => (lane.isInService ? catalog.set(lane.id, tools) : undefined),
        { ...context, signal },
      );
      if (!connection.client.transport) throw new Error('its connection closed');
      return lane;
    } catch (cause) {
      connection.stop();
      const ending = await connection.ended;
      if (cause instanceof SignInRequired) throw cause;
      throw new Error(`its tools could not be listed: ${messageOf(signal.reason ?? cause)}. Then ${ending}`, {
        cause,
      });
    }
  }

  return (opening) => {
    const start = new AbortController();
    const late = () =>
      start.abort(new Error(`it was not ready within ${describeLimit(limits, 'startupMs')}`));
    const stops = [
      schedulePeerTimeout(clock, late, limits.startupMs, 'startup'),
      onAbort(opening.signal, () => start.abort(opening.signal.reason)),
    ];
    if (opening.signal.aborted) start.abort(opening.signal.reason);
    // The trouble of one call may be what opens it, and its streams must not be taken for that call's.
    return requestOwner
      .exit(() => connect({ ...opening, signal: start.signal }))
      .finally(() => {
        for (const stop of stops) stop();
      });
  };
}
