import { NotBegunError } from '#protocol';
import type { Claim, Lane, Rider } from './lane.js';
import type { Pool } from './pool.js';

/** One call's way onto a lane that is ready for it. */
export class Ticket {
  #claim: Claim | undefined;
  #isGivenUp = false;

  constructor(
    private readonly pool: Pool,
    readonly rider: Rider,
  ) {}

  /** The lane that it holds, if that is still in service, or else another. With no wait it makes no promise. */
  board(): Lane | Promise<Lane> {
    if (this.#isGivenUp) return Promise.reject(new NotBegunError('the call has ended'));
    if (this.#claim?.lane?.isInService) return this.#claim.lane;
    this.#release();
    const { claim, ready } = this.pool.claim(this.rider);
    this.#claim = claim;
    return ready instanceof Promise ? ready.then((lane) => this.#settleIn(lane)) : this.#settleIn(ready);
  }

  giveUp(): void {
    this.#isGivenUp = true;
    this.#release();
  }

  /** A server that reads its roots only as it starts makes way for one that is started in the right folder. */
  #settleIn(lane: Lane): Lane | Promise<Lane> {
    const { settling } = lane.fittings.roots;
    if (!settling || this.#isGivenUp) return lane;
    return settling.then((hasRoot) => {
      if (!hasRoot) this.pool.fixRoots(lane);
      return this.board();
    });
  }

  #release(): void {
    const claim = this.#claim;
    this.#claim = undefined;
    if (claim) this.pool.release(claim);
  }
}
