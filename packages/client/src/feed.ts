import { type Inbox, routes, type SessionEvent, type Snapshot } from '#contract';
import { backoffMs, joinGroup, pause, randomId } from '#protocol';
import { isPassing } from './errors.js';
import { type Cursor, follow, type SequenceGap } from './follow.js';
import { type Http, pathOf } from './http.js';
import type { Pursuit } from './pursuit.js';
import { RECONNECT_MS } from './stream.js';
import { WaitingRequests } from './waiting-requests.js';

export type Member = Pick<Pursuit<unknown>, 'take' | 'check' | 'onSessionDeleted' | 'onStreamLost'>;

const POLL_MS = 5_000;

/** One stream of a session's events, shared by the runs that are under way. It ends with the last of them. */
export class Feed {
  readonly cursor: Cursor = { lastEventId: 0 };
  readonly #members = new Map<string, Set<Member>>();
  readonly #stop = new AbortController();
  #waiting = new WaitingRequests();
  #ready: Promise<void> | undefined;
  #isDurable = false;
  readonly #idPrefix = randomId(8);
  #idCount = 0;

  constructor(
    readonly http: Http,
    readonly sessionId: string,
  ) {}

  get isLive(): boolean {
    return !this.#stop.signal.aborted;
  }

  /** How long the server may be away before the runs are given up. */
  get patienceMs(): number {
    return this.#isDurable ? Infinity : RECONNECT_MS;
  }

  /** The ids of calls that run together sort together, so that a store writes one page of its index for them all. */
  newCallId(): string {
    const count = this.#idCount++;
    return count === 0 ? this.#idPrefix : this.#idPrefix + count.toString(16).padStart(8, '0');
  }

  /** Whether this is only a sign that the server is away, which the runs wait out. */
  outlasts(error: unknown): boolean {
    return this.#isDurable && this.isLive && isPassing(error);
  }

  /** Sends an answer, and again for as long as the runs wait for the server: they would not show its request twice. */
  async deliver<Reply>(
    send: (isRepeat?: true) => Promise<Reply>,
    signal = this.#stop.signal,
  ): Promise<Reply> {
    for (let failures = 0; ; failures++) {
      try {
        return await send(failures > 0 || undefined);
      } catch (error) {
        if (!this.outlasts(error)) throw error;
      }
      await pause(this.http.clock, backoffMs(failures, 50, 2_000, Math.random()), 'reconnect', signal);
    }
  }

  /** Resolves once no later event can be missed. */
  ready(): Promise<void> {
    this.#ready ??= this.#open();
    return this.#ready;
  }

  /** Gives `member` the events of one call, and every gap, until the returned function is called. */
  join(callId: string, member: Member): () => void {
    const leave = joinGroup(this.#members, callId, member);
    return () => {
      leave();
      if (this.#members.size === 0) this.#stop.abort();
    };
  }

  /** The requests of one call that wait, as far as the stream has been read. */
  requestsOf(callId: string): Inbox {
    return this.#waiting.of(callId);
  }

  async #open(): Promise<void> {
    const { http, sessionId: id } = this;
    try {
      const { lastEventId, createdAt, durable, ...inbox } = await http.request(
        routes.getSnapshot,
        { id },
        { signal: this.#stop.signal },
      );
      Object.assign(this.cursor, { lastEventId, createdAt });
      this.#isDurable = durable === true;
      this.#waiting = new WaitingRequests(inbox);
    } catch (error) {
      this.#stop.abort();
      throw error;
    }
    void this.#poll();
    void this.#read().then(
      () => this.#end((member) => member.onSessionDeleted()),
      (error) => this.#end((member) => void member.onStreamLost(error)),
    );
  }

  async #read(): Promise<void> {
    const { http, sessionId: id, cursor } = this;
    const followed = { http, id, path: pathOf(routes.streamEvents, { id }), cursor, fresh: false };
    for await (const event of follow(followed, { reconnectMs: this.patienceMs }, this.#stop.signal)) {
      if (event.type === 'sequence_gap') this.#onGap(event.snapshot);
      else if ('callId' in event) {
        this.#waiting.take(event);
        this.#tell(event.callId, event);
      }
    }
  }

  /** A server whose disk is full cannot write a call's last event. Its snapshot still says that the call has ended. */
  async #poll(): Promise<void> {
    const { http, sessionId: id } = this;
    const { signal } = this.#stop;
    while (!signal.aborted) {
      await pause(http.clock, POLL_MS, 'idle', signal);
      const snapshot = await http.request(routes.getSnapshot, { id }, { signal }).catch(() => undefined);
      for (const { callId, state } of snapshot?.calls ?? [])
        if (state !== 'running') for (const member of this.#members.get(callId) ?? []) void member.check();
    }
  }

  /** Each call is given only its own part of the snapshot, or every run would read through all the others. */
  #onGap(snapshot: Snapshot): void {
    const running = new Map(snapshot.calls.map((call) => [call.callId, [call]]));
    this.#waiting = new WaitingRequests(snapshot);
    for (const callId of [...this.#members.keys()]) {
      const own = { ...snapshot, ...this.requestsOf(callId), calls: running.get(callId) ?? [] };
      this.#tell(callId, { type: 'sequence_gap', snapshot: own });
    }
  }

  #tell(callId: string, event: SessionEvent | SequenceGap): void {
    for (const member of [...(this.#members.get(callId) ?? [])]) void member.take(event);
  }

  #all(): Member[] {
    return [...this.#members.values()].flatMap((members) => [...members]);
  }

  #end(tell: (member: Member) => void): void {
    this.#stop.abort();
    this.#all().forEach(tell);
  }
}
