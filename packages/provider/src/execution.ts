import {
  Abortable,
  type Answer,
  clip,
  describeIssues,
  type FormRequest,
  type FrameOf,
  messageOf,
  NotBegunError,
  OutcomeUnknownError,
  type Progress,
  type ProviderFrame,
  type ToolResult,
  UnsendableError,
} from '#protocol';
import { createAsk } from './ask.js';
import { AskQueue } from './ask-queue.js';
import { fitsInOneFrame, type Producer, ResultSender, type Uplink } from './result-sender.js';
import type { Checked, CompiledSchema } from './schema.js';
import type { Ask, ToolContext } from './tool.js';
import { isStream, resultOf } from './tool-result.js';

type CallFrame = FrameOf<'call' | 'service_call'>;

/** What a call runs: a tool, or a method of a service. */
export interface Target {
  readonly input?: CompiledSchema;
  readonly output?: CompiledSchema | undefined;
  readonly tool: { run(args: unknown, ctx: ToolContext): unknown };
}

class Context extends Abortable implements ToolContext {
  readonly invocationId: string;
  readonly sessionId: string | undefined;
  readonly turnId: string | undefined;
  readonly toolCallId: string | undefined;
  readonly cwd: string | undefined;
  readonly meta: Record<string, unknown> | undefined;

  constructor(
    frame: CallFrame,
    readonly masksSecrets: boolean,
    readonly ask: Ask,
    readonly progress: (progress: Progress) => void,
  ) {
    super();
    this.invocationId = frame.invocationId;
    if (frame.kind !== 'client.capability.call') return;
    this.sessionId = frame.sessionId;
    this.turnId = frame.turnId;
    this.toolCallId = frame.toolCallId;
    this.cwd = frame.cwd;
    this.meta = frame.meta;
  }
}

const finite = (value: unknown) => (typeof value === 'number' && Number.isFinite(value) ? value : undefined);

/** The provider's side of one call. Only `accepted` leads to `running`, and only once. */
export class Execution implements Producer {
  readonly invocationId: string;
  /** Resolves when the tool's code has returned. Undefined unless it is running. */
  running: Promise<void> | undefined;
  readonly #frame: CallFrame;
  readonly #target: Target;
  readonly #uplink: Uplink;
  #phase: 'checking' | 'accepted' | 'running' | 'returned' | 'stopped' = 'checking';
  #args: unknown;
  #stopReason: Error | undefined;
  #context: Context | undefined;
  #asks: AskQueue | undefined;
  #sender: ResultSender | undefined;

  constructor(frame: CallFrame, target: Target, uplink: Uplink) {
    this.invocationId = frame.invocationId;
    this.#frame = frame;
    this.#target = target;
    this.#uplink = uplink;
  }

  get stopped(): boolean {
    return this.#phase === 'stopped';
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
      const checked = this.#target.input?.check(given) ?? { value: given };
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
  }

  answer(interactionId: string, answer: Answer): void {
    this.#asks?.answer(interactionId, answer);
  }

  addCredit(chunks: number): void {
    this.#sender?.addCredit(chunks);
  }

  /** The host wants no more of this call. A tool that has not started never will. */
  stop(why: string): void {
    const unfinished = this.running !== undefined;
    if (this.#phase === 'stopped') return;
    this.#phase = 'stopped';
    if (!unfinished) return;
    this.#stopReason = new DOMException(why, 'AbortError');
    this.#asks?.abortAll(this.#stopReason);
    if (this.#context) Abortable.abort(this.#context, this.#stopReason);
    this.#sender?.stop();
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
    this.#tell({
      kind: 'client.capability.rejected',
      invocationId: this.invocationId,
      code,
      message: this.#fit(message),
    });
  }

  async #run(): Promise<void> {
    const ask = createAsk((request, signal) => this.#ask(request, signal), this.#uplink.masksSecrets);
    this.#context = new Context(this.#frame, this.#uplink.masksSecrets, ask, (progress) =>
      this.#progress(progress),
    );
    let hasReturned = false;
    try {
      const value = await this.#invoke(this.#context);
      hasReturned = true;
      if (isStream(value)) {
        this.#sender = new ResultSender(this.#uplink, this);
        await this.#sender.sendStream(value);
      } else {
        this.withdrawForms();
        let result = resultOf(value);
        if (this.#target.output) result = await applyOutput(this.#target.output, result);
        const sending = this.#sendResult(result);
        // The host may release a small result before `send` reports; by then the tool must count as finished.
        if (!this.#sender) this.running = undefined;
        await sending;
      }
    } catch (error) {
      this.withdrawForms();
      if (!this.stopped) this.#tell(this.#endingFor(error, hasReturned));
    } finally {
      this.running = undefined;
    }
  }

  /** A tool that has returned has begun, whatever its stream or its output schema throws afterwards. */
  #endingFor(error: unknown, hasReturned: boolean): FrameOf<'failed' | 'not_begun'> {
    const { invocationId } = this;
    const preface = error instanceof UnsendableError ? 'it produced something that cannot be sent: ' : '';
    const message = this.#fit(`${preface}${messageOf(error)}`);
    if (error instanceof NotBegunError && !hasReturned && this.#uplink.takesNotBegun)
      return {
        kind: 'client.capability.not_begun',
        invocationId,
        code: this.#fit(String(error.code)),
        message,
      };
    const outcomeUnknown = error instanceof OutcomeUnknownError || undefined;
    return { kind: 'client.capability.failed', invocationId, message, outcomeUnknown };
  }

  /** Never throws, so that `#run` always yields before it ends. */
  #invoke(context: ToolContext): unknown {
    try {
      return this.#target.tool.run(this.#args, context);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  #sendResult(result: ToolResult): Promise<void> | undefined {
    if (this.stopped) return undefined;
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
    this.#asks ??= new AskQueue(this.invocationId, (frame) => this.#uplink.link.send(frame));
    return this.#asks.ask(request, signal);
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
    // These frames always encode, so this fails only when the link has ended, which stops the call anyway.
    this.#uplink.link.send(frame).catch(() => {});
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
