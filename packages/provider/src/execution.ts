import {
  Abortable,
  type Answer,
  clip,
  copyOf,
  describeIssues,
  describeLimit,
  type FormRequest,
  messageOf,
  type Progress,
  type ProviderFrame,
  resultSchema,
  type ToolResult,
  toWireValue,
  UnsendableError,
  weigh,
} from '#protocol';
import { createAsk } from './ask.js';
import { AskQueue } from './ask-queue.js';
import { type CallFrame, Context } from './context.js';
import {
  accountOf,
  endingOf,
  type Fate,
  FINISHED,
  mishapOf,
  NEVER_ADMITTED,
  STREAM_CUT,
  withoutMeta,
} from './fate.js';
import { fitsInOneFrame, type Producer, ResultSender, type Uplink } from './result-sender.js';
import type { Checked, CompiledSchema } from './schema.js';
import type { ToolContext } from './tool.js';
import { isStream, resultOf } from './tool-result.js';

/** What a call runs: a tool, or a method of a service. */
export interface Target {
  readonly input?: CompiledSchema;
  readonly output?: CompiledSchema | undefined;
  readonly tool: { run(args: unknown, ctx: ToolContext): unknown };
}

const ignore = () => {};
const finite = (value: unknown) => (typeof value === 'number' && Number.isFinite(value) ? value : undefined);

/** The provider's side of one call. Only `accepted` leads to `running`, and only once. */
export class Execution implements Producer {
  readonly invocationId: string;
  readonly isDurable: boolean;
  /** Resolves when the tool's code has returned. Undefined unless it is running. */
  running: Promise<void> | undefined;
  readonly #frame: CallFrame;
  readonly #target: Target;
  #uplink: Uplink;
  #phase: 'checking' | 'accepted' | 'running' | 'returned' | 'stopped' = 'checking';
  /** What the host waits for: the call's frames, only an account of what became of it, or nothing. */
  #wanted: 'frames' | 'account' | undefined = 'frames';
  /** Kept until the host releases the call, since the frames that told of it may be lost. */
  #fate: Fate | undefined;
  /** Set while the call is held. It says whether that many bytes of result or arguments may be. */
  #hasRoom: ((bytes: number) => boolean) | undefined;
  #onWanted: (() => void) | undefined;
  #args: unknown;
  #stopReason: Error | undefined;
  #context: Context | undefined;
  #asks: AskQueue | undefined;
  #sender: ResultSender | undefined;

  constructor(frame: CallFrame, target: Target, uplink: Uplink) {
    this.invocationId = frame.invocationId;
    this.isDurable = frame.kind === 'client.capability.call' && frame.durable === true;
    this.#frame = frame;
    this.#target = target;
    this.#uplink = uplink;
  }

  /** Whether its result is no longer to be sent. */
  get stopped(): boolean {
    return this.#wanted !== 'frames';
  }

  /** Checks the arguments, then accepts or rejects. */
  start(): void {
    const given =
      this.#frame.kind === 'client.capability.call'
        ? this.#frame.args === undefined
          ? {}
          : this.#frame.args
        : this.#frame.input;
    const crashed = (error: unknown) =>
      this.#reject(undefined, `checking the arguments threw: ${messageOf(error)}`);
    try {
      const meta = this.#frame.kind === 'client.capability.call' ? this.#frame.meta : undefined;
      const checked = this.#target.input?.check(given, meta) ?? { value: given };
      if (checked instanceof Promise) checked.then((later) => this.#onChecked(later), crashed);
      else this.#onChecked(checked);
    } catch (error) {
      crashed(error);
    }
  }

  admit(): void {
    if (this.#phase !== 'accepted') return;
    this.#phase = 'running';
    this.running = this.#run();
    this.#forgetArgs();
  }

  answer(interactionId: string, answer: Answer): void {
    this.#asks?.answer(interactionId, answer);
  }

  addCredit(chunks: number): void {
    this.#sender?.addCredit(chunks);
  }

  /** The host wants no more of this call. A tool that has not started never will. */
  stop(why: string): void {
    const hasBegun = this.#phase !== 'checking' && this.#phase !== 'accepted';
    this.#wanted = undefined;
    this.#sender?.stop();
    if (this.#phase === 'stopped') return;
    this.#phase = 'stopped';
    if (!hasBegun) this.#fate = NEVER_ADMITTED;
    this.#forgetArgs();
    if (!this.running) return;
    this.#stopReason = new DOMException(why, 'AbortError');
    this.#asks?.abortAll(this.#stopReason);
    if (this.#context) Abortable.abort(this.#context, this.#stopReason);
    this.#onWanted?.();
  }

  /** No host is listening. A durable call goes on in silence, and any other is stopped. */
  hold(why: string, hasRoom: (bytes: number) => boolean): void {
    this.#wanted = undefined;
    this.#hasRoom = hasRoom;
    // A host admits only what has been accepted, and a stream cannot be begun again.
    const canGoOn = this.isDurable && this.#phase !== 'checking' && !this.#sender?.isStream;
    const { maxHeldBytes } = this.#uplink.limits;
    if (!canGoOn || (this.#phase === 'accepted' && !hasRoom(weigh(this.#frame, maxHeldBytes))))
      this.stop(why);
    this.#sender?.stop();
    if (this.#fate) this.#conclude(this.#fate);
  }

  /** A host has taken the call up, as one that is admitted. `interactionId` is the last form that it knows. */
  reattach(uplink: Uplink, interactionId: string | undefined): void {
    this.#listen(uplink, 'frames');
    this.#askQueue().reattach(interactionId);
    this.#onWanted?.();
    if (this.#fate) this.#conclude(this.#fate);
    else this.admit();
  }

  /** Stops the call, and tells the host what became of it once that is known. */
  inquire(uplink: Uplink): void {
    this.stop('The host ended the call.');
    this.#listen(uplink, 'account');
    if (this.#fate) this.#conclude(this.#fate);
  }

  formClosed(): Promise<void> | undefined {
    return this.#asks?.isOpen ? this.#asks.idle() : undefined;
  }

  /** The tool has given all it will. From here it can no longer ask or report. */
  withdrawForms(): void {
    if (this.#phase !== 'running') return;
    this.#phase = 'returned';
    this.#asks?.withdrawAll();
  }

  #onChecked(checked: Checked): void {
    if (this.#phase !== 'checking') return;
    if (checked.issues) {
      this.#reject(
        'invalid_arguments',
        `the arguments do not fit its schema: ${describeIssues(checked.issues)}`,
      );
      return;
    }
    this.#args = checked.value;
    this.#phase = 'accepted';
    if (this.#frame.kind === 'client.capability.call' && this.#frame.admitted) this.admit();
    else this.#tell({ kind: 'client.capability.accepted', invocationId: this.invocationId });
  }

  #reject(code: string | undefined, message: string): void {
    if (this.#phase !== 'checking') return;
    this.#phase = 'stopped';
    this.#fate = { ran: 'no', code, message };
    this.#forgetArgs();
    this.#tell({
      kind: 'client.capability.rejected',
      invocationId: this.invocationId,
      code,
      message: this.#fit(message),
    });
  }

  /** A call may be held long after its tool has had them. */
  #forgetArgs(): void {
    this.#args = undefined;
    if (this.#frame.kind === 'client.capability.call') this.#frame.args = undefined;
  }

  #listen(uplink: Uplink, wanted: 'frames' | 'account'): void {
    this.#uplink = uplink;
    this.#wanted = wanted;
    this.#hasRoom = undefined;
  }

  async #run(): Promise<void> {
    const { masksSecrets, limits } = this.#uplink;
    const ask = createAsk((request, signal) => this.#ask(request, signal), masksSecrets);
    this.#context = new Context(this.#frame, masksSecrets, ask, (progress) => this.#progress(progress));
    let hasReturned = false;
    let fate: Fate;
    try {
      const value = await this.#invoke(this.#context);
      hasReturned = true;
      if (isStream(value)) {
        if (await this.#stream(value)) {
          this.running = undefined;
          this.#fate = FINISHED;
          return;
        }
        fate = this.#wanted === 'account' ? { ...STREAM_CUT, ran: 'maybe' } : STREAM_CUT;
      } else {
        this.withdrawForms();
        let result = resultOf(value);
        if (this.#target.output) result = await applyOutput(this.#target.output, result);
        // It may be sent long after the tool has gone on to alter what it returned.
        const copy =
          this.isDurable && resultSchema.safeParse(copyOf(toWireValue(result, limits.maxDepth))).data;
        fate = { result: copy || result };
      }
    } catch (error) {
      this.withdrawForms();
      fate = mishapOf(error, hasReturned, this.#stopReason);
    }
    this.running = undefined;
    this.#conclude(fate);
  }

  /** A stream is read only as a host takes it. Resolves true if all of it was sent. */
  async #stream(value: AsyncIterable<unknown>): Promise<boolean> {
    while (this.stopped && !this.#stopReason)
      await new Promise<void>((resolve) => {
        this.#onWanted = resolve;
      });
    const sender = new ResultSender(this.#uplink, this);
    this.#sender = sender;
    if (this.#stopReason) sender.stop();
    return sender.sendStream(value).catch((error) => (this.#stopReason ? false : Promise.reject(error)));
  }

  /** Keeps what became of the call, and tells it to whoever waits for it. */
  #conclude(whole: Fate): void {
    const { invocationId } = this;
    const { link, limits, takesNotBegun, takesMeta } = this.#uplink;
    const fate = takesMeta ? whole : withoutMeta(whole);
    this.#fate = whole;
    if (!('result' in fate)) {
      const told = { ...fate, message: this.#fit(fate.message), code: fate.code && this.#fit(fate.code) };
      if (this.#wanted === 'account') link.send(accountOf(invocationId, told)).catch(ignore);
      else if (!this.stopped)
        link.send(endingOf(invocationId, told, takesNotBegun)).catch((error) => {
          // Only its `meta` can keep the frame from being sent, and the call must end all the same.
          if (error instanceof UnsendableError && fate.meta) this.#conclude(withoutMeta(fate));
        });
      return;
    }
    const unsent = (error: unknown) => {
      if (!(error instanceof UnsendableError)) return;
      if (this.#wanted === 'account') link.send(accountOf(invocationId, FINISHED)).catch(ignore);
      else this.#conclude(mishapOf(error, true, undefined));
    };
    try {
      if (this.#wanted === 'frames') this.#sendResult(fate.result).catch(unsent);
      else if (this.#wanted === 'account') link.send(accountOf(invocationId, fate)).catch(unsent);
      else if (
        this.#hasRoom?.(weigh(toWireValue(fate.result, limits.maxDepth), limits.maxHeldBytes)) === false
      )
        this.#fate = {
          ran: 'yes',
          message: `it finished, but its provider was holding ${describeLimit(limits, 'maxHeldBytes')}, so its result was not kept`,
        };
    } catch (error) {
      this.#conclude(mishapOf(error, true, undefined));
    }
  }

  /** Never throws, so that `#run` always yields before it ends. */
  #invoke(context: ToolContext): unknown {
    try {
      return this.#target.tool.run(this.#args, context);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  #sendResult(result: ToolResult): Promise<void> {
    if (fitsInOneFrame(result, this.#uplink.limits)) {
      return this.#uplink.link.send({
        kind: 'client.capability.result',
        invocationId: this.invocationId,
        result,
      });
    }
    this.#sender = new ResultSender(this.#uplink, this);
    return this.#sender.sendResult(result);
  }

  #ask(request: FormRequest, signal: AbortSignal | undefined): Promise<Answer> {
    if (this.#phase !== 'running') {
      return Promise.reject(this.#stopReason ?? new Error('The tool has returned, so it can no longer ask.'));
    }
    if (!this.#uplink.masksSecrets && request.fields?.some(({ secret }) => secret))
      return Promise.reject(
        new Error('The form has a secret field, which this host would show and store. Upgrade the host.'),
      );
    if (this.#uplink.takesMeta) return this.#askQueue().ask(request, signal);
    const fields = request.fields?.map((field) => ('meta' in field ? { ...field, meta: undefined } : field));
    return this.#askQueue().ask({ ...request, fields }, signal);
  }

  /** A link that ends does not fail a form: the call is then stopped, or its form is put to the next host. */
  #askQueue(): AskQueue {
    const send = async (frame: ProviderFrame) => {
      try {
        if (!this.stopped) await this.#uplink.link.send(frame);
      } catch (error) {
        if (error instanceof UnsendableError) throw error;
      }
    };
    this.#asks ??= new AskQueue(this.invocationId, send);
    return this.#asks;
  }

  #progress(progress: Progress): void {
    // Progress is advice: on a congested link it is dropped, so that it cannot pile up without bound.
    if (this.#phase !== 'running' || this.#uplink.link.congested) return;
    const { current, total, message }: Progress = progress ?? {};
    this.#tell({
      kind: 'client.capability.progress',
      invocationId: this.invocationId,
      current: finite(current),
      total: finite(total),
      message: typeof message === 'string' ? this.#fit(message) : undefined,
    });
  }

  /** Shortens free text so that its frame fits in a message, however small the host's limit. */
  #fit(text: string): string {
    return clip(text).slice(0, this.#uplink.limits.maxMessageBytes / 8);
  }

  #tell(frame: ProviderFrame): void {
    // These frames always encode, so this fails only when the link has ended, and nobody is listening.
    if (!this.stopped) this.#uplink.link.send(frame).catch(ignore);
  }
}

/** The published schema describes the value after parsing, with defaults filled and unknown members dropped. */
async function applyOutput(schema: CompiledSchema, result: ToolResult): Promise<ToolResult> {
  if (result.isError) return result;
  const { structuredContent = null } = result;
  const checked = await schema.check(structuredContent);
  if (checked.issues)
    throw new TypeError(`its result does not fit its output schema: ${describeIssues(checked.issues)}`);
  return checked.value === structuredContent ? result : { ...result, structuredContent: checked.value };
}
