import { type PromptRequest, promptBlockOf, type SessionInfo } from '#contract';
import { type Caller, randomId } from '#protocol';
import { maskedCommand } from './command-turns.js';
import type { Closing, Context } from './context.js';
import { TURN_CUT_SHORT } from './failures.js';
import { Refusal } from './refusal.js';
import type { Lane } from './store/lane.js';
import { performTurn, type TurnPlan } from './turn.js';

interface Running {
  readonly turnId: string;
  readonly cancel: AbortController;
  readonly stored: Promise<unknown>;
  /** Resolves once its end is on disk. */
  readonly done: Promise<void>;
}

/** The turns of one session, one at a time. */
export class SessionTurns {
  #running: Running | undefined;
  #closing: Closing | undefined;

  constructor(
    private readonly sessionId: string,
    private readonly lane: Lane,
    private readonly context: Context,
  ) {}

  /** Resolves, with the turn's id, once its start is on disk. */
  async prompt(
    session: SessionInfo,
    { turnId = randomId(8), content: given }: PromptRequest,
    caller: Caller,
  ): Promise<string> {
    const { room, turns } = this.context.store;
    const content =
      typeof given === 'string' ? [{ type: 'text' as const, text: given }] : given.map(promptBlockOf);
    if (content.length === 0) throw new Refusal('invalid_request', 'content must have at least one block.');
    if (this.#running?.turnId === turnId) return this.#running.stored.then(() => turnId);
    if (turns.has(this.sessionId, turnId)) return turnId;
    if (this.#running)
      throw new Refusal(
        'turn_in_progress',
        `Turn ${this.#running.turnId} is running. Wait for its end, or cancel it.`,
      );

    const shown = maskedCommand(content, (name) => this.context.core.marksOf(name, this.sessionId));
    const cancel = new AbortController();
    const stored = this.lane.requestWith(['content', shown], (kept) => {
      room.check();
      return turns.start(this.sessionId, { turnId, model: session.config.model }, kept);
    });
    const done = this.#run({ session, turnId, caller, content, signal: cancel.signal }, stored);
    this.#running = { turnId, cancel, stored, done };
    await stored;
    return turnId;
  }

  /** Stops the turn of this id, or with none the running one. Says which, and whether this is what stopped it. */
  async cancel(turnId = this.#running?.turnId): Promise<{ turnId: string | null; cancelled: boolean }> {
    if (turnId === undefined) return { turnId: null, cancelled: false };
    if (this.#running?.turnId === turnId) {
      const cancelled = !this.#running.cancel.signal.aborted;
      this.#running.cancel.abort();
      return { turnId, cancelled };
    }
    const { turns } = this.context.store;
    await this.lane.request(() => turns.forestall(this.sessionId, turnId));
    return { turnId, cancelled: false };
  }

  async ended(turnId: string | null): Promise<void> {
    if (this.#running?.turnId === turnId) await this.#running.done;
  }

  async close(closing: Closing): Promise<void> {
    this.#closing = closing;
    this.#running?.cancel.abort();
    await this.#running?.done;
  }

  async #run(plan: TurnPlan, stored: Promise<boolean>): Promise<void> {
    const { turns } = this.context.store;
    if (await stored.catch(() => false)) {
      const ending = await performTurn(plan, this.lane, this.context);
      const cutShort = this.#closing === 'shutdown' && ending.stopReason === 'cancelled';
      await this.lane.record(() =>
        turns.end(this.sessionId, cutShort ? { stopReason: 'error', error: TURN_CUT_SHORT } : ending),
      );
    }
    this.#running = undefined;
  }
}
