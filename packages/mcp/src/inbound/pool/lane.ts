import type { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import type { CancelTimer, Clock } from '#protocol';
import type { Connection } from '../connection.js';
import { type Loss, Watch } from '../liveness.js';
import type { Roots } from '../roots.js';
import type { Switchboard } from '../switchboard.js';
import type { Place } from './placement.js';

/** Time for the other calls of a lost lane to hear their own refusals, which prove that they did not run. */
const GRACE_MS = 2_000;

/** Who a call is made for. */
export interface Rider {
  readonly sessionId?: string | undefined;
  readonly cwd?: string | undefined;
}

/** One call's hold on a lane, or its wait for one. */
export interface Claim extends Rider {
  readonly rider: Rider;
  /** The same for claims that may hold one lane together: those of one session and, where it is told, one folder. */
  readonly party: string;
  /** Grows with each claim. */
  readonly order: number;
  lane: Lane | undefined;
  /** Set while it waits. */
  waiter?: { resolve(lane: Lane): void; reject(error: unknown): void };
}

/** What was set up on a client before it connected. */
export interface Fittings {
  readonly switchboard: Switchboard;
  readonly roots: Roots;
  readonly tasks: TasksClientExtension;
}

/** One connection to a server, with the calls that hold it. */
export class Lane implements Place {
  readonly claims = new Set<Claim>();
  readonly watch: Watch | undefined;
  user: Place['user'];
  /** Whether more than one session has used it. */
  hasBeenShared = false;
  lastUsed = 0;
  /** Whether it has been taken out of service. It ends when its last call does. */
  isOut = false;
  /** Set when it is taken out because its server is gone, or has forgotten it. */
  loss: Loss | undefined;
  /** Told of a loss that the connection itself cannot notice. */
  onLoss = (_loss: Loss) => {};
  #hasEnded = false;
  #cancelTimer: CancelTimer | undefined;

  constructor(
    readonly id: number,
    readonly connection: Connection,
    readonly fittings: Fittings,
    private readonly clock: Clock,
  ) {
    const { client, overHttp, ended } = connection;
    const lose = (loss: Loss) => {
      if (this.loss) return;
      this.loss = loss;
      this.onLoss(loss);
    };
    this.watch = overHttp ? new Watch(client, () => this.claims.size, lose, clock) : undefined;
    void ended.then(() => {
      this.#hasEnded = true;
      this.#setTimer(undefined);
      this.watch?.stop();
    });
  }

  get isModern(): boolean {
    return this.connection.client.getProtocolEra() === 'modern';
  }

  get isInService(): boolean {
    return !this.isOut && !this.#hasEnded && this.connection.client.transport !== undefined;
  }

  get isBusy(): boolean {
    return this.claims.size > 0;
  }

  get cwd(): string | undefined {
    return this.fittings.roots.cwd;
  }

  /** Whether it is out of service, but still working on calls. */
  get isDraining(): boolean {
    return this.isOut && this.isBusy && !this.loss && !this.#hasEnded;
  }

  isClearFor(sessionId: string | undefined): boolean {
    return this.fittings.switchboard.isClearFor(sessionId);
  }

  add(claim: Claim): void {
    this.#setTimer(undefined);
    this.claims.add(claim);
    this.hasBeenShared ||= this.user !== undefined && this.user.sessionId !== claim.sessionId;
    this.user = { sessionId: claim.sessionId };
    claim.lane = this;
    this.fittings.roots.settle(claim.cwd);
  }

  remove(claim: Claim): void {
    this.claims.delete(claim);
    claim.lane = undefined;
    if (this.isOut && !this.isBusy) this.#stop();
  }

  /** Calls back if it has had no call for that long. */
  whenIdleFor(ms: number, callback: () => void): void {
    this.#setTimer(this.clock.scheduleTimeout(callback, ms, { purpose: 'idle' }));
  }

  takeOut(): void {
    this.isOut = true;
    this.#setTimer(undefined);
    if (!this.isBusy || this.#hasEnded) this.#stop();
    else if (this.loss)
      this.#setTimer(this.clock.scheduleTimeout(() => this.#stop(), GRACE_MS, { purpose: 'drain' }));
  }

  #stop(): void {
    this.watch?.stop();
    this.connection.stop(this.loss?.why);
  }

  #setTimer(cancel: CancelTimer | undefined): void {
    this.#cancelTimer?.();
    this.#cancelTimer = cancel;
  }
}
