import type { RequestError, SessionUpdate, StopReason } from '@agentclientprotocol/sdk';
import {
  type CallSummary,
  OpenRequests,
  persist,
  ServerError,
  type SessionEvent,
  type TurnRecord,
} from 'capbroker/client';
import { type Ending, Pursuit, type Work } from '#client';
import { type PromptInput, promptBlockOf } from '#contract';
import { messageOf, onAbort, randomId } from '#protocol';
import { ask } from './asking.js';
import type { SessionContext } from './context.js';
import { asRequestError, failure, lostTrack } from './errors.js';
import { saying, Transcript } from './transcript.js';

type Fate = Pick<TurnRecord, 'stopReason' | 'error'>;

/** A turn that was running when its session was loaded, and what the editor has been told of it. */
export interface Found {
  readonly turnId: string;
  readonly transcript: Transcript;
}

/** One turn. It decides nothing: the client's pursuit sees the turn through, and this tells the editor of it. */
export class Turn {
  readonly id: string;
  readonly #cancelled = new AbortController();
  readonly #transcript: Transcript;
  readonly #requests: OpenRequests;
  #pursuit: Pursuit<Fate> | undefined;
  /** Why we stopped it ourselves. */
  #stoppedFor: RequestError | undefined;
  /** Set once all has been told, so that the stream and the record cannot both say the same things. */
  #isTold = false;

  constructor(
    private readonly context: SessionContext,
    private readonly onSessionEvent: (event: SessionEvent) => void,
    private readonly found?: Found,
  ) {
    this.id = found?.turnId ?? randomId(8);
    this.#transcript = found?.transcript ?? new Transcript();
    this.#requests = new OpenRequests((request, signal) => {
      if (request.turnId !== this.id || this.cancelled.aborted) return;
      ask(request, signal, context).catch((error) => {
        // Whoever started it may yet answer.
        if (found) return void this.#tell([saying(`\n\n${messageOf(error)}\n\n`)]);
        const message = `${messageOf(error)} The turn was stopped.`;
        this.#stoppedFor ??= failure({ code: 'unsupported_interaction', message });
        this.cancel();
      });
    });
  }

  /** Whether the host has been heard to have it. */
  get started(): boolean {
    return this.#pursuit?.started ?? false;
  }

  get cancelled(): AbortSignal {
    return this.#cancelled.signal;
  }

  cancel(): void {
    this.#cancelled.abort();
    this.#requests.reset();
  }

  /** The log does not say when a call begins to run. Its summary does. */
  onCall(call: CallSummary): void {
    if (call.turnId === this.id) void this.#tell(this.#transcript.note(call));
  }

  /** Starts it. Nothing is sent to the editor for this turn once this has settled. */
  run(content: readonly PromptInput[], lastEventId: number | undefined): Promise<StopReason> {
    const pursuit = this.#pursue(content);
    void pursuit.begin(this.cancelled);
    return this.#seeThrough(pursuit, lastEventId, this.context.stopped);
  }

  /** Takes up a turn that was found running. When `signal` aborts it is left to run. */
  async rejoin(signal: AbortSignal): Promise<StopReason> {
    const { client, clock } = this.context;
    const snapshot = await persist(() => client.snapshot({ signal }), signal, clock);
    const pursuit = this.#pursue([]);
    pursuit.started = true;
    const unwatch = onAbort(signal, () => pursuit.giveUp());
    await pursuit.take({ type: 'sequence_gap', snapshot });
    unwatch();
    if (!pursuit.over.aborted) this.#requests.reset(snapshot);
    return this.#seeThrough(pursuit, snapshot.lastEventId, signal);
  }

  #pursue(content: readonly PromptInput[]): Pursuit<Fate> {
    const { clock, patienceMs } = this.context;
    this.#pursuit = new Pursuit(this.#workOf(content), { clock, replyMs: patienceMs, cancelMs: patienceMs });
    return this.#pursuit;
  }

  async #seeThrough(
    pursuit: Pursuit<Fate>,
    lastEventId: number | undefined,
    stopped: AbortSignal,
  ): Promise<StopReason> {
    const unwatch = onAbort(stopped, () => pursuit.giveUp());
    this.#follow(pursuit, lastEventId).then(
      () => pursuit.onSessionDeleted(),
      (error) => pursuit.onStreamLost(error),
    );
    const ending = await pursuit.ending;
    unwatch();
    this.#isTold = true;
    this.#requests.reset();
    return this.#stopReasonOf(ending);
  }

  #stopReasonOf(ending: Ending<Fate>): StopReason {
    if (ending.how === 'lost') {
      if (!this.found) this.#cancelUnseen();
      throw lostTrack(ending.cause);
    }
    if (ending.how === 'refused' && !this.cancelled.aborted) throw asRequestError(ending.cause);
    if (ending.how === 'session_deleted' && !this.started)
      throw failure({ code: 'unknown_session', message: 'The session was deleted.' });
    if (this.#stoppedFor) throw this.#stoppedFor;
    if (ending.how !== 'ended') return 'cancelled';
    const { stopReason = 'error', error = { code: 'turn_failed', message: 'The turn failed.' } } =
      ending.fate;
    if (this.cancelled.aborted && error.code !== 'outcome_unknown') return 'cancelled';
    if (stopReason === 'error') throw failure(error);
    return stopReason === 'max_steps' ? 'max_turn_requests' : stopReason;
  }

  /** The editor is told that the turn is over, so it must not go on unseen. This keeps trying while the agent lives. */
  #cancelUnseen(): void {
    const { client, clock, stopped: signal } = this.context;
    this.cancel();
    persist(() => client.cancel({ turnId: this.id, signal }), signal, clock).catch(() => {});
  }

  #workOf(content: readonly PromptInput[]): Work<Fate> {
    const { client } = this.context;
    const { id: turnId } = this;
    return {
      start: ({ signal }) => this.#start(content, signal),
      cancel: (signal) => client.cancel({ turnId, signal }).then(() => undefined),
      look: async (signal, how) => {
        const record = await client.getTurn(turnId, { wait: how === 'wait', signal });
        const hasEnded = record.state === 'ended';
        // While the stream goes on, a later record of a running turn would be ahead of it.
        if (hasEnded || how === 'last') await this.#catchUp(record, signal);
        return hasEnded ? record : undefined;
      },
      resume: async ({ turn, calls }, signal) => {
        if (turn?.turnId === turnId) await this.#catchUp(turn, signal);
        for (const call of calls) this.onCall(call);
        return turn?.turnId === turnId;
      },
      take: async (event) => {
        await this.#tell(this.#transcript.of(event));
        return event.type === 'turn_ended' ? event : undefined;
      },
    };
  }

  async #start(content: readonly PromptInput[], signal: AbortSignal): Promise<void> {
    const { client } = this.context;
    const options = { turnId: this.id, signal };
    await client.prompt(content, options).catch(async (error) => {
      if (!(error instanceof ServerError && error.code === 'invalid_request')) throw error;
      if (content.some(({ type }) => type === 'image'))
        await this.#tell([saying('The host refused this prompt, so it is sent without its images.\n\n')]);
      // An earlier server takes neither links nor images, but it takes the notes that stand for them.
      await client.prompt(content.map(promptBlockOf), options);
    });
  }

  async #follow(pursuit: Pursuit<Fate>, lastEventId: number | undefined): Promise<void> {
    const { client, patienceMs: reconnectMs } = this.context;
    for await (const event of client.events({ lastEventId, reconnectMs, signal: pursuit.over })) {
      if (event.type === 'sequence_gap') await pursuit.take(event);
      else if (!('turnId' in event)) this.onSessionEvent(event);
      else if (event.turnId === this.id) await pursuit.take(event);
      if (!pursuit.over.aborted) this.#requests.take(event);
    }
  }

  async #catchUp(record: TurnRecord, signal: AbortSignal): Promise<void> {
    const { client, clock } = this.context;
    const calls = await persist(() => client.callsOfTurn(this.id, { signal }), signal, clock);
    const telling = this.#tell(this.#transcript.catchUp(record, calls));
    if (record.state === 'ended') this.#isTold = true;
    else await telling;
  }

  async #tell(updates: SessionUpdate[]): Promise<void> {
    if (!this.#isTold) await Promise.all(updates.map(this.context.send));
  }
}
