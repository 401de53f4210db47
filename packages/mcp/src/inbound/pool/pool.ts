import type { OwnerContext } from 'capbroker/host';
import { messageOf, NotBegunError } from '#protocol';
import { type ConnectMcpOptions, isRemote } from '../options.js';
import { SignInRequired } from '../sign-in-required.js';
import { Growth } from './growth.js';
import type { Claim, Lane, Rider } from './lane.js';
import type { OpenLane } from './open-lane.js';
import { isUsedBy, laneFor, longestIdle, type Sharing, servesFolder } from './placement.js';
import { Queue } from './queue.js';

/** How long an extra connection, which holds no session's state, is kept unused. */
const LINGER_MS = 60_000;
/** Stands for the party of a lane that is started for whoever comes next. */
const SPARE = Symbol('spare');

const lost = (why: string) => new NotBegunError(why, { code: 'capability_lost' });

/**
 * The connections to one server, and the calls that wait for one. It lasts across the server's lives. A life ends
 * when the last connection is lost; one that is ended on purpose is replaced.
 */
export class Pool {
  readonly #queue = new Queue();
  /** All that have started and not yet ended. One that is on its way out may still hold a lock or a port. */
  readonly #lanes = new Set<Lane>();
  readonly #starting = new Set<string | typeof SPARE>();
  /** The calls whose session has ended. Whatever lane they come to use ends with them. */
  readonly #orphans = new WeakSet<Rider>();
  readonly #work = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();
  readonly #growth: Growth;
  /** Set while the server is up. */
  #onLost: ((how: string) => void) | undefined;
  #isSignedOut = false;
  #count = 0;

  constructor(
    private readonly options: ConnectMcpOptions,
    private readonly openLane: OpenLane,
    private readonly context: OwnerContext,
  ) {
    this.#growth = new Growth(options, context.clock.now);
  }

  get #sharing(): Sharing {
    return this.#growth.sharing;
  }

  /** Whether a session may count on its server to remember its earlier calls. */
  get keepsState(): boolean {
    return this.#sharing.mode !== 'all' && !this.options.stateless;
  }

  /** Whether one more connection would have to take another's place. */
  get isFull(): boolean {
    return this.#room() <= 0;
  }

  /** A lane that can be read without a claim, since it holds no state that is kept from this session. */
  lend(sessionId: string | undefined): Lane | undefined {
    const lanes = this.#inService();
    return (
      laneFor(sessionId, lanes, this.#sharing, false) ?? (this.#sharing.mode === 'own' ? undefined : lanes[0])
    );
  }

  /** The session that keeps this lane to itself, if one does. */
  ownerOf(lane: Lane): string | undefined {
    return this.#sharing.mode === 'own' ? lane.user?.sessionId : undefined;
  }

  /** Begins a life. After a `SignInRequired` it has begun too, with no connection until a call wants one. */
  async begin(signal: AbortSignal, onLost: (how: string) => void): Promise<void> {
    const first = this.#queue.first;
    try {
      this.#adopt(await this.openLane({ knownToBeOld: false, cwd: first?.cwd, signal }));
    } catch (error) {
      this.#isSignedOut = error instanceof SignInRequired;
      if (this.#isSignedOut) this.#onLost = onLost;
      this.#queue.refuseAll(
        this.#isSignedOut ? error : lost(`its MCP server did not start: ${messageOf(error)}`),
      );
      throw error;
    }
    this.#onLost = onLost;
    this.#arrange();
  }

  /** Gives the claim a lane at once if it can. Otherwise it waits in line, and `ready` says how that ends. */
  claim(rider: Rider): { claim: Claim; ready: Lane | Promise<Lane> } {
    const { sessionId } = rider;
    const cwd = this.options.hostPathAccess === 'cwd' ? rider.cwd : undefined;
    const party = JSON.stringify([sessionId, cwd]);
    const claim: Claim = { rider, sessionId, cwd, party, order: ++this.#count, lane: undefined };
    const lane = this.#laneFor(claim, this.#inService());
    if (lane && this.#maySkipTheLine(claim, lane)) {
      this.#seat(claim, lane);
      if (this.#growth.wantsSpare) this.#arrange();
      return { claim, ready: lane };
    }
    const ready = new Promise<Lane>((resolve, reject) => {
      claim.waiter = { resolve, reject };
    });
    this.#queue.add(claim);
    this.#arrange();
    return { claim, ready };
  }

  release(claim: Claim): void {
    const { lane } = claim;
    if (!lane) {
      this.#queue.remove(claim);
      claim.waiter?.reject(lost('the call has ended'));
      return;
    }
    lane.remove(claim);
    lane.lastUsed = ++this.#count;
    if (this.#orphans.has(claim.rider) && lane.isInService) lane.takeOut();
    if (!this.#queue.isEmpty) this.#arrange();
    this.#lingerIfExtra(lane);
  }

  /** This lane did not take up a new root. From now on each is started in the folder that it will serve. */
  fixRoots(lane: Lane): void {
    this.#growth.hasFixedRoots = true;
    this.#retire(lane);
  }

  endSession(sessionId: string): void {
    if (this.#sharing.mode !== 'own') return;
    const own = this.#inService().filter((lane) => isUsedBy(lane, sessionId));
    for (const claim of [...this.#queue.all(), ...own.flatMap(({ claims }) => [...claims])])
      if (claim.sessionId === sessionId) this.#orphans.add(claim.rider);
    for (const lane of own) this.#retire(lane);
  }

  /** Resolves when no connection is left, started or starting. */
  async emptied(): Promise<void> {
    while (this.#work.size > 0) await Promise.all(this.#work);
  }

  close(): Promise<void> {
    this.#closing.abort(new Error('its MCP server was closed'));
    this.#lose('it was closed');
    for (const lane of this.#lanes) this.#end(lane);
    this.#arrange();
    return this.emptied();
  }

  #inService(): Lane[] {
    return [...this.#lanes].filter(({ isInService }) => isInService);
  }

  #room(): number {
    return this.#growth.most - this.#lanes.size - this.#starting.size;
  }

  #laneFor({ sessionId, cwd }: Claim, lanes: readonly Lane[]): Lane | undefined {
    const { hasFixedRoots } = this.#growth;
    const fit = lanes.filter((lane) => lane.isModern || servesFolder(lane, cwd, hasFixedRoots));
    return laneFor(sessionId, fit, this.#sharing, this.#starting.size > 0 || this.#room() > 0);
  }

  /**
   * Where sessions take turns, a session keeps its turn only while a call that it made before the others began to
   * wait is still running. So it cannot starve them, and that call may count on later ones.
   */
  #maySkipTheLine({ sessionId }: Claim, lane: Lane): boolean {
    const { first } = this.#queue;
    if (!first) return true;
    const [oldest] = lane.claims;
    return (
      isUsedBy(lane, sessionId) &&
      (this.#sharing.mode !== 'turns' || (oldest?.order ?? Infinity) < first.order)
    );
  }

  #seat(claim: Claim, lane: Lane): void {
    if (!lane.user) this.#growth.onFirstUse(claim.sessionId);
    lane.add(claim);
    claim.waiter?.resolve(lane);
  }

  /** Seats whoever can be seated, and starts or ends connections for the rest. */
  #arrange(): void {
    const queue = this.#queue;
    if (this.#closing.signal.aborted) queue.refuseAll(lost('its MCP server was closed'));
    if (!this.#onLost) return;
    const lanes = this.#inService();
    for (const first of queue) {
      const lane = this.#laneFor(first, lanes);
      if (!lane) break;
      for (const claim of queue.take(first.party)) this.#seat(claim, lane);
    }
    this.#provideFor(lanes);
    const wantsSpare = this.#growth.wantsSpare && lanes.every(({ user }) => user);
    // With none at all, nobody would hear of a change to its tools.
    const isBare = this.#lanes.size + this.#starting.size === 0 && !this.#isSignedOut;
    if (this.#room() <= 0 || !queue.isEmpty) return;
    if ((wantsSpare || isBare) && !this.#starting.has(SPARE)) this.#start(undefined);
    this.#growth.wantsSpare = false;
  }

  #provideFor(lanes: readonly Lane[]): void {
    // A spare that is starting, and the room that a lane is about to leave, each do for one party.
    let coming = Number(this.#starting.has(SPARE));
    let leaving = [...this.#lanes].filter(
      (lane) => !lane.isInService && (!lane.isBusy || !lane.isOut),
    ).length;
    for (const claim of this.#queue) {
      if (this.#starting.has(claim.party) || coming-- > 0) continue;
      if (this.#room() > 0) this.#start(claim);
      else if (leaving-- <= 0) {
        const mayEvict = this.#sharing.mode === 'own' || this.options.hostPathAccess === 'cwd';
        const idle = mayEvict && longestIdle(lanes.filter(({ isOut }) => !isOut));
        if (!idle) return;
        idle.takeOut();
      }
    }
  }

  #start(claim: Claim | undefined): void {
    const key = claim?.party ?? SPARE;
    const knownToBeOld = this.#inService().some(({ isModern }) => !isModern);
    const opened = (lane: Lane) => {
      this.#adopt(lane);
      // It was started in that party's folder.
      if (claim && lane.isInService) for (const one of this.#queue.take(claim.party)) this.#seat(one, lane);
      if (claim || this.#sharing.mode !== 'own') this.#lingerIfExtra(lane);
    };
    this.#starting.add(key);
    const settle =
      <Outcome>(handle: (outcome: Outcome) => void) =>
      (outcome: Outcome) => {
        this.#starting.delete(key);
        handle(outcome);
        this.#arrange();
      };
    const opening = this.openLane({ knownToBeOld, cwd: claim?.cwd, signal: this.#closing.signal });
    this.#track(
      opening.then(
        settle(opened),
        settle((error) => this.#onFailedStart(error, claim)),
      ),
    );
  }

  #adopt(lane: Lane): void {
    this.#lanes.add(lane);
    this.#growth.onStarted(lane.isModern, this.#lanes.size);
    this.#isSignedOut = false;
    // A session that a server forgets after use has only expired. One that it forgets at once could do so for ever.
    lane.onLoss = ({ kind, why }) =>
      kind === 'forgotten' && lane.user ? this.#retire(lane) : this.#onGone(lane, why);
    const ended = (how: string) => {
      this.#lanes.delete(lane);
      if (!lane.isOut) this.#onGone(lane, how);
      this.#arrange();
    };
    this.#track(lane.connection.ended.then(ended));
    if (this.#closing.signal.aborted) this.#end(lane);
  }

  #onFailedStart(error: unknown, claim: Claim | undefined): void {
    if (this.#closing.signal.aborted) return;
    if (error instanceof SignInRequired) {
      this.#isSignedOut = true;
      this.#queue.refuseAll(error);
      return;
    }
    const why = messageOf(error);
    const alive = this.#inService().length;
    if (alive + this.#starting.size === 0) {
      this.#queue.refuseAll(lost(`its MCP server did not start: ${why}`));
      if (!this.#isDraining()) this.#lose(why);
      return;
    }
    const unit = isRemote(this.options) ? 'MCP session' : 'process';
    const problem = `one more ${unit} did not start: ${why}\nIf the server can have only one, set maxConnections: 1, and all sessions will share it.`;
    this.context.log('warn', problem);
    const canWait = this.#growth.onFailed(alive, claim !== undefined);
    if (claim && !canWait) this.#queue.refuse(claim.party, lost(problem));
  }

  /** Takes a lane out of service on purpose. */
  #retire(lane: Lane): void {
    lane.takeOut();
    this.#arrange();
  }

  #onGone(lane: Lane, how: string): void {
    lane.takeOut();
    this.context.log('warn', how);
    if (this.#inService().length + this.#starting.size === 0 && !this.#isDraining()) this.#lose(how);
    else this.#arrange();
  }

  /** A life cannot end under a running call, and to wait for that would keep the server down for everyone. */
  #isDraining(): boolean {
    return [...this.#lanes].some(({ isDraining }) => isDraining);
  }

  #lose(how: string): void {
    const onLost = this.#onLost;
    this.#onLost = undefined;
    onLost?.(how);
  }

  #end(lane: Lane): void {
    lane.takeOut();
    lane.connection.stop();
  }

  #lingerIfExtra(lane: Lane): void {
    const isExtra = () => this.#inService().length > 1;
    const holdsState = this.#sharing.mode === 'own' && lane.user;
    if (!holdsState && lane.isInService && !lane.isBusy && isExtra())
      lane.whenIdleFor(LINGER_MS, () => isExtra() && this.#retire(lane));
  }

  #track(work: Promise<unknown>): void {
    this.#work.add(work);
    void work.then(() => this.#work.delete(work));
  }
}
