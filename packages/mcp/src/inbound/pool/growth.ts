import { type ConnectMcpOptions, isRemote } from '../options.js';
import { type Sharing, sharingOf } from './placement.js';

/** How long a server is taken to have no room for more connections, after one has failed to start. */
const CRAMPED_MS = 60_000;

/** How many connections a server should have, from its options and from how its starts have gone. */
export class Growth {
  sharing: Sharing;
  /** Set by the use of a fresh connection, and cleared by whoever starts the next. */
  wantsSpare = false;
  /** Whether the server reads its roots only as it starts, so that a spare would be of no use. */
  hasFixedRoots = false;
  #hasHadSeveral = false;
  #hasFailed = false;
  #cramped = { most: 0, until: 0 };

  constructor(
    private readonly options: ConnectMcpOptions,
    private readonly now: () => number,
  ) {
    this.sharing = sharingOf(options, false);
  }

  get most(): number {
    return this.#cramped.until > this.now() ? this.#cramped.most : this.sharing.most;
  }

  /** A host whose calls name no session has only the one. */
  onFirstUse(sessionId: string | undefined): void {
    const { sessionId: only, keepSpare = only === undefined } = this.options;
    if (this.#hasFailed || this.hasFixedRoots) return;
    this.wantsSpare ||= keepSpare && sessionId !== undefined && this.sharing.mode === 'own';
  }

  onStarted(isModern: boolean, count: number): void {
    this.sharing = sharingOf(this.options, isModern);
    this.#hasHadSeveral ||= count > 1;
    this.#hasFailed &&= count === 1;
  }

  /** Returns whether a session that wanted one more can wait for one of the `alive`, or must be refused. */
  onFailed(alive: number, isWanted: boolean): boolean {
    // A program that has never run twice at once may hold a lock, so its one process makes way for the next
    // session's. For any other, a passing fault must not cost an idle session its state.
    const runsAlone = !this.#hasHadSeveral && !isRemote(this.options);
    const canWait = this.sharing.mode !== 'own' || runsAlone;
    this.#hasFailed = true;
    if (isWanted && canWait) this.#cramped = { most: Math.max(alive, 1), until: this.now() + CRAMPED_MS };
    return canWait;
  }
}
