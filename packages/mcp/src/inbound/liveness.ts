// An HTTP server gives no sign when it dies, so it is asked.
import { type Client, ProtocolError, SdkHttpError } from '@modelcontextprotocol/client';
import { type CancelTimer, type Clock, messageOf } from '#protocol';
import { explain } from './explain.js';
import { SignInRequired } from './sign-in-required.js';

const ANSWER_MS = 10_000;
const BEAT_MS = 30_000;

/** Why a connection is of no more use. */
export interface Loss {
  /** `forgotten`: the server is there, but no longer knows our session. */
  readonly kind: 'forgotten' | 'gone';
  readonly why: string;
}

/** The old transport gives the status only in words. */
const statusOf = (error: unknown) =>
  error instanceof SdkHttpError
    ? error.status
    : Number(/^Error POSTing to endpoint \(HTTP (\d+)\)/.exec(messageOf(error))?.[1]);

/** A server that is merely slow or overloaded keeps its calls. */
function lossIn(trouble: unknown): Loss | undefined {
  if ([400, 404].includes(statusOf(trouble))) return { kind: 'forgotten', why: explain(trouble) };
  return trouble instanceof TypeError ? { kind: 'gone', why: explain(trouble) } : undefined;
}

/** Some servers give "method not found" an HTTP status too. */
const isAnswer = (error: unknown) =>
  error instanceof ProtocolError ||
  error instanceof SignInRequired ||
  statusOf(error) === 429 ||
  /"code"\s*:\s*-32601\b/.test(error instanceof SdkHttpError ? String(error.data.text) : messageOf(error));

/** Finds out when a connection over HTTP is lost. */
export class Watch {
  #probing: Promise<unknown> | undefined;
  /** The trouble that the question on its way was asked about. */
  #occasion: unknown;
  #cancelBeat: CancelTimer | undefined;
  #isOver = false;

  constructor(
    private readonly client: Client,
    private readonly countCalls: () => number,
    private readonly onLoss: (loss: Loss) => void,
    private readonly clock: Clock,
  ) {
    const { onerror } = client;
    // Any trouble of a 2025 server is followed with a question, since its calls cannot outlive its session.
    client.onerror = (error) => {
      onerror?.(error);
      if (!this.#isModern && !this.#probing) void this.#confirm(error);
    };
    this.#wait(false);
  }

  /** After a call's request has failed, so that the caller's next call does not meet the same. */
  async checkAfter(error: unknown): Promise<void> {
    if (!lossIn(error)) return;
    // A good answer to an earlier question may have been given before this trouble began.
    if (this.#probing && this.#occasion !== error && !this.#isModern && (await this.#confirm(this.#occasion)))
      return;
    await this.#confirm(error);
  }

  stop(): void {
    this.#isOver = true;
    this.#cancelBeat?.();
  }

  get #isModern(): boolean {
    return this.client.getProtocolEra() === 'modern';
  }

  /** A 2026 server that takes no new requests may still be finishing others, and is then left alone. */
  async #confirm(occasion: unknown): Promise<Loss | undefined> {
    this.#occasion = occasion;
    const loss = this.#isOver ? undefined : lossIn(await this.#probe());
    if (!loss || this.#isOver) return undefined;
    if (!this.#isModern) this.onLoss(loss);
    else if (this.countCalls() <= 1) this.onLoss({ ...loss, kind: 'gone' });
    return loss;
  }

  /** Resolves with what went wrong, if anything. All who ask meanwhile share one question. */
  #probe(): Promise<unknown> {
    const { client } = this;
    const options = { timeout: ANSWER_MS };
    this.#probing ??= (this.#isModern ? client.discover(options) : client.ping(options))
      .then(
        () => undefined,
        (error) => (isAnswer(error) ? undefined : error),
      )
      .finally(() => {
        this.#probing = undefined;
      });
    return this.#probing;
  }

  /** Asks now and then, but only while no call is running, so that a question never costs a call its result. */
  #wait(hasMissed: boolean): void {
    const beat = async () => {
      const trouble = this.countCalls() === 0 ? await this.#probe() : undefined;
      if (this.#isOver) return;
      const loss =
        lossIn(trouble) ??
        (trouble && hasMissed ? { kind: 'gone' as const, why: explain(trouble) } : undefined);
      if (loss && this.countCalls() === 0) this.onLoss(loss);
      else this.#wait(trouble !== undefined);
    };
    this.#cancelBeat = this.clock.scheduleTimeout(beat, BEAT_MS, { purpose: 'probe' });
  }
}
