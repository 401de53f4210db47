import type { RequestError, SessionUpdate, StopReason } from '@agentclientprotocol/sdk';
import {
  OpenRequests,
  type PromptBlock,
  persist,
  ServerError,
  type SessionEvent,
  type Snapshot,
  type TurnRecord,
} from 'capbroker/client';
import { onAbort, pause, randomId, waitAtMost } from '#protocol';
import { ask } from './asking.js';
import type { SessionContext } from './context.js';
import { asRequestError, failure, lostTrack } from './errors.js';
import { Transcript } from './transcript.js';

type Fate = Pick<TurnRecord, 'stopReason' | 'error'>;

/** How long a cancelled turn's last events may take to come by the stream, before they are fetched instead. */
const STREAM_LAG_MS = 250;
const LAST_WORD_MS = 2_000;

/**
 * One prompt. It decides nothing: it starts the turn, relays what the host says, and owes the host a cancel
 * once it is asked for one. Starting and cancelling both name the turn, so either is safe to repeat.
 */
export class Turn {
  readonly id = randomId(8);
  /** Whether the host has been heard to have it. */
  started = false;
  readonly #cancelled = new AbortController();
  readonly #over = new AbortController();
  readonly #transcript = new Transcript();
  readonly #requests: OpenRequests;
  /** Why we stopped it ourselves. */
  #stoppedFor: RequestError | undefined;
  #settle = (_outcome: Fate | RequestError) => {};

  constructor(
    private readonly context: SessionContext,
    private readonly onSessionEvent: (event: SessionEvent) => void,
  ) {
    this.#requests = new OpenRequests((request, signal) => {
      if (request.turnId !== this.id || this.cancelled.aborted) return;
      ask(request, signal, context).catch((error) => {
        this.#stoppedFor ??= asRequestError(error);
        this.cancel();
      });
    });
  }

  get cancelled(): AbortSignal {
    return this.#cancelled.signal;
  }

  cancel(): void {
    this.#cancelled.abort();
  }

  /** Nothing is sent to the editor for this turn once this has settled. */
  async run(content: readonly PromptBlock[], lastEventId: number | undefined): Promise<StopReason> {
    const settled = new Promise<Fate | RequestError>((resolve) => {
      this.#settle = resolve;
    });
    const lost = (error: unknown) => this.#giveUp(error);
    const unwatch = [
      onAbort(this.cancelled, () => void this.#stop().catch(lost)),
      onAbort(this.context.stopped, () => lost(undefined)),
    ];
    void this.#start(content);
    void this.#follow(lastEventId).catch((error) => this.#askOnceMore().then(() => lost(error)));
    const outcome = await settled;
    for (const one of unwatch) one();
    this.#over.abort();
    this.#requests.reset();
    return this.#stopReasonOf(outcome);
  }

  #stopReasonOf(outcome: Fate | RequestError): StopReason {
    if (outcome instanceof Error) throw outcome;
    if (this.#stoppedFor) throw this.#stoppedFor;
    const { stopReason = 'error', error = { code: 'turn_failed', message: 'The turn failed.' } } = outcome;
    if (this.cancelled.aborted && error.code !== 'outcome_unknown') return 'cancelled';
    if (stopReason === 'error') throw failure(error);
    return stopReason === 'max_steps' ? 'max_turn_requests' : stopReason;
  }

  /** A turn that the editor has been told is over must not go on unseen, so it is owed a cancel. */
  #giveUp(cause?: unknown): void {
    if (this.#over.signal.aborted) return;
    this.#settle(lostTrack(cause));
    this.cancel();
  }

  /** Gives the turn up as unknown if `work` takes longer than the host is allowed, unless it is `excused`. */
  #bounded<Result>(work: Promise<Result>, excused = () => false): Promise<Result> {
    const { clock, patienceMs } = this.context;
    const giveUp = () => excused() || this.#giveUp();
    const cancelTimer = clock.scheduleTimeout(giveUp, patienceMs, { purpose: 'request' });
    onAbort(this.#over.signal, cancelTimer);
    return work.finally(cancelTimer);
  }

  async #start(content: readonly PromptBlock[]): Promise<void> {
    const { client, clock } = this.context;
    const signal = AbortSignal.any([this.#over.signal, this.cancelled]);
    let tries = 0;
    const send = async () => {
      tries++;
      if (!this.started) await client.prompt(content, { turnId: this.id, signal });
      this.started = true;
    };
    await this.#bounded(persist(send, signal, clock), () => this.started).catch((error) => {
      if (signal.aborted || this.started) return;
      // A refusal speaks for its own request, and not for an earlier one whose reply was lost.
      if (tries === 1) this.#settle(asRequestError(error));
      else this.#giveUp(error);
    });
  }

  /** The cancel stays owed even after the prompt has returned, for as long as the agent lives. */
  async #stop(): Promise<void> {
    const { client, clock, stopped } = this.context;
    const { signal } = this.#over;
    this.#requests.reset();
    const stop = async () => {
      await persist(() => client.cancel({ turnId: this.id, signal: stopped }), stopped, clock);
      await pause(clock, STREAM_LAG_MS, 'request', signal);
      await this.#catchUp(
        await persist(() => client.getTurn(this.id, { wait: true, signal }), signal, clock),
      );
    };
    await this.#bounded(stop());
  }

  async #follow(lastEventId: number | undefined): Promise<void> {
    const { client, patienceMs: reconnectMs } = this.context;
    for await (const event of client.events({ lastEventId, reconnectMs, signal: this.#over.signal })) {
      if (event.type === 'sequence_gap') await this.#bounded(this.#resync(event.snapshot));
      else if (!('turnId' in event)) this.onSessionEvent(event);
      else if (event.turnId === this.id) {
        this.started = true;
        await this.#tell(this.#transcript.of(event));
        if (event.type === 'turn_ended') this.#settle(event);
      }
      if (!this.#over.signal.aborted) this.#requests.take(event);
    }
    this.#settle(
      this.started
        ? { stopReason: 'cancelled' }
        : failure({ code: 'unknown_session', message: 'The session was deleted.' }),
    );
  }

  /** The stream is lost for good, but the host may still be able to say that the turn has ended. */
  async #askOnceMore(): Promise<void> {
    const { client, clock } = this.context;
    const asking = client
      .getTurn(this.id, { signal: this.#over.signal })
      .then((record) => this.#catchUp(record));
    await waitAtMost(clock, asking, LAST_WORD_MS, 'request');
  }

  /** The events that follow go on from the snapshot, so only a turn that has ended may be read from a later record. */
  async #resync({ turn }: Snapshot): Promise<void> {
    const { client, clock } = this.context;
    const { signal } = this.#over;
    if (turn?.turnId === this.id) return this.#catchUp(turn);
    const record = await persist(() => client.getTurn(this.id, { signal }), signal, clock).catch((error) => {
      if (error instanceof ServerError && error.code === 'unknown_turn' && !this.started) return undefined;
      throw error;
    });
    if (record?.state === 'ended') await this.#catchUp(record);
  }

  async #catchUp(record: TurnRecord): Promise<void> {
    const { client, clock } = this.context;
    const { signal } = this.#over;
    this.started = true;
    const calls = await persist(() => client.callsOfTurn(this.id, { signal }), signal, clock);
    const told = this.#tell(this.#transcript.catchUp(record, calls));
    if (record.state !== 'ended') return told;
    // At once, so that the stream cannot say the same things again.
    this.#settle(record);
    this.#over.abort();
  }

  async #tell(updates: SessionUpdate[]): Promise<void> {
    if (!this.#over.signal.aborted) await Promise.all(updates.map(this.context.send));
  }
}
