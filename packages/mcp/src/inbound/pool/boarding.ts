import type { ToolContext } from 'capbroker/provider';
import { type Gate, type Pass, RecentMap } from '#host';
import { CallTable, messageOf, NotBegunError, Refused } from '#protocol';
import { SignInRequired } from '../sign-in-required.js';
import type { Lane } from './lane.js';
import type { Pool } from './pool.js';
import { Ticket } from './ticket.js';

/** How many sessions' last lanes are remembered. */
const MOST_REMEMBERED = 100_000;
/** How many folders' last lanes, in each session. */
const MOST_FOLDERS = 256;

const keyOf = (name: string | undefined) => (name === undefined ? '' : `=${name}`);

/** Gets each call a lane before it is admitted, and hands that lane to its tool afterwards. */
export class Boarding implements Gate {
  readonly #tickets = new CallTable<Ticket>();
  readonly #lastLanes = new RecentMap<RecentMap<number>>(MOST_REMEMBERED);

  constructor(
    private readonly pool: Pool,
    private readonly awaited: string,
    private readonly onSessionEnd: (sessionId: string) => void,
  ) {}

  enter({ invocationId, context, target }: Parameters<Gate['enter']>[0]): Pass {
    // A list finds its own lane, and mostly needs no claim on it.
    if (target?.service) return { ready: undefined, awaited: this.awaited, leave() {} };
    const ticket = new Ticket(this.pool, context);
    this.#tickets.set(invocationId, ticket);
    const boarded = ticket.board();
    // Signing in is a form, which only an admitted call can ask.
    const refused = (error: unknown) => {
      if (!(error instanceof SignInRequired))
        throw new Refused({ code: 'capability_lost', detail: messageOf(error) });
    };
    return {
      ready: boarded instanceof Promise ? boarded.then(() => {}, refused) : undefined,
      awaited: this.awaited,
      leave: () => {
        if (this.#tickets.delete(invocationId)) ticket.giveUp();
      },
    };
  }

  endSession(sessionId: string): void {
    this.#lastLanes.take(keyOf(sessionId));
    this.onSessionEnd(sessionId);
    this.pool.endSession(sessionId);
  }

  /** From here on the tool gives the ticket up, since its server must first be told of a cancel. */
  take({ invocationId }: ToolContext): Ticket {
    const ticket = this.#tickets.get(invocationId);
    if (!ticket) throw new NotBegunError('the call has ended');
    this.#tickets.delete(invocationId);
    return ticket;
  }

  /** A call that fails may leave state too, and has no result to tell of a restart. */
  noteUse(sessionId: string | undefined, lane: Lane): void {
    if (!this.pool.keepsState) return;
    const [lanes, folder] = [this.#lanesOf(sessionId), keyOf(lane.cwd)];
    lanes.set(folder, lanes.get(folder) ?? lane.id);
  }

  /** Whether this result, from this lane, is the session's first since it lost its server's state. */
  isFirstSinceRestart(sessionId: string | undefined, lane: Lane): boolean {
    if (!this.pool.keepsState) return false;
    const [lanes, folder] = [this.#lanesOf(sessionId), keyOf(lane.cwd)];
    const last = lanes.get(folder);
    lanes.set(folder, lane.id);
    return last !== undefined && last !== lane.id;
  }

  #lanesOf(sessionId: string | undefined): RecentMap<number> {
    const key = keyOf(sessionId);
    const lanes = this.#lastLanes.get(key) ?? new RecentMap(MOST_FOLDERS);
    this.#lastLanes.set(key, lanes);
    return lanes;
  }
}
