import type { CallOptions, InteractionContext, Permission } from 'capbroker/host';
import { type Answer, CapabilityError, type Form, type RawFrame, type ToolResult } from '#protocol';
import type { PendingTimer } from '../manual-clock.js';
import { Dice } from './dice.js';
import type { Violation } from './invariants.js';
import { apply, type Input, type ModelTerms, newModel } from './model.js';
import { checkFrame, checkStep, endingToken } from './monitor.js';
import { sampleOfFields } from './samples.js';
import type { Setting } from './setting.js';
import type { ToolRun } from './tool-run.js';
import type { StepOf } from './transcript.js';

type Reply = StepOf<'answer'>['with'];

/** Each call's timers are a multiple of this long, which tells whose they are. */
const TIMER_UNIT_MS = 1e9;

function eventName(input: Input): string {
  if (input.type === 'frame') return input.frame.kind.replace('client.capability.', '');
  return input.type === 'timer' ? `${input.timer}_timer` : input.type;
}

/** The caller and the person of one simulated call. It tells the model what they do, and checks what they see. */
export class WatchedCall {
  readonly step: StepOf<'call'>;
  readonly model = newModel();
  readonly terms: ModelTerms;
  /** Handlers that have not yet settled, oldest first. */
  readonly prompts: ((reply: Reply, seed: number) => void)[] = [];
  readonly streamed: number[] = [];
  invocationId = '';
  registrationId: unknown;
  /** The `description` of its tool at the moment of the call, which changes with each registration. */
  edition: string | undefined;
  /** As the host last reported it. Used for the coverage report, never for a check. */
  phase = 'undecided';
  admissionArrived = false;
  cancelArrived = false;
  run: ToolRun | undefined;
  outcome: ToolResult | CapabilityError | undefined;
  rule: (() => void) | undefined;
  consume: ((fail: boolean) => void) | undefined;
  readonly #world: Setting;
  readonly #caller = new AbortController();
  #effects: string[] = [];
  #timer: PendingTimer | undefined;
  #forms = 0;
  #answersSeen = 0;
  #answeredForms: number[] = [];
  #wasWriting = false;

  constructor(world: Setting, step: StepOf<'call'>, readOnly: boolean) {
    const asksPermission = step.traits.includes('ask');
    this.#world = world;
    this.step = step;
    this.terms = {
      admittedAtOnce: readOnly && !asksPermission,
      asksPermission,
      hasFormHandler: true,
      hasConsumer: this.has('consumer'),
      resetOnProgress: this.has('reset_on_progress'),
      limits: world.limits,
    };
  }

  has(trait: StepOf<'call'>['traits'][number]): boolean {
    return this.step.traits.includes(trait);
  }

  start(tool: string, args: unknown): void {
    const ms = this.step.call * TIMER_UNIT_MS;
    const options: CallOptions = {
      toolCallId: String(this.step.call),
      signal: this.#caller.signal,
      timeoutMs: ms,
      interactionTimeoutMs: ms,
      deadlineMs: ms,
      // A prompt that ignores its own expiry is waited for by a timer that cannot be told from the broker's.
      permissionTimeoutMs: this.has('stubborn') ? undefined : ms,
      resetTimeoutOnProgress: this.terms.resetOnProgress,
      onProgress: () => this.#saw('progress'),
      onChunk: this.terms.hasConsumer ? (chunk) => this.#onChunk(chunk) : undefined,
      onInteraction: (form, context) => this.#onForm(form, context),
      onPermission: (_call, { signal }) => this.#onPermission(signal),
    };
    const settled = (outcome: unknown, result?: ToolResult) => {
      this.outcome = outcome instanceof CapabilityError ? outcome : result;
      this.phase = 'ended';
      this.#saw(
        `settle ${outcome instanceof CapabilityError ? endingToken(outcome) : result ? 'result' : outcome}`,
      );
    };
    this.#world.host.call(tool, args, options).then((result) => settled(undefined, result), settled);
  }

  /** The host's policy, as far as this call goes. */
  decide(): 'allow' | 'ask' | 'deny' | Promise<'allow' | 'ask' | 'deny'> {
    const decide = () => {
      if (this.model.stage === 'undecided')
        this.tell(this.has('deny') ? { type: 'refused', code: 'denied' } : { type: 'dispatch' });
      return this.has('deny') ? 'deny' : this.has('ask') ? 'ask' : 'allow';
    };
    if (!this.has('slow_policy')) return decide();
    return new Promise((resolve) => {
      this.rule = () => {
        this.rule = undefined;
        resolve(decide());
      };
    });
  }

  cancel(): boolean {
    if (this.#caller.signal.aborted) return false;
    this.tell({ type: 'cancel' });
    this.#caller.abort('cancelled by the fuzzer');
    return true;
  }

  tell(input: Input): void {
    this.#world.reached.add(`${this.phase} ${eventName(input)}`);
    const { open, forms } = this.model;
    apply(this.model, this.terms, input);
    if (open !== null && this.model.writing) this.#answeredForms.push(forms);
  }

  owns(timer: PendingTimer): boolean {
    return Math.ceil(timer.ms / TIMER_UNIT_MS) === this.step.call;
  }

  /** A frame about this call has left the host, for the first time. */
  sent(frame: RawFrame): void {
    this.registrationId ??= frame.registrationId;
    this.#report(checkFrame(this.model, this.terms, frame));
    if (frame.kind !== 'client.capability.interaction_result') return;
    // The write finished at some moment up to now, so no particular step must rearm the timer for it.
    const { rearm } = this.model;
    this.#wasWriting = true;
    this.tell({ type: 'answer_written', form: this.#answeredForms[this.#answersSeen++] ?? 0 });
    this.model.rearm = rearm;
  }

  check(executionTimers: readonly PendingTimer[], wireLags: boolean): void {
    const [timer, second] = executionTimers.filter((one) => this.owns(one));
    if (second) this.#report({ invariant: 'timer', message: 'it has two execution timers' });
    if (timer && timer.ms !== this.step.call * TIMER_UNIT_MS)
      this.#report({ invariant: 'timer', message: 'its timer was not armed in full' });
    this.#report(
      checkStep(this.model, {
        effects: this.#effects,
        executionTimer: !timer ? 'off' : timer === this.#timer ? 'kept' : 'fresh',
        timerWasRunning: this.#timer !== undefined,
        wireLags,
        writeUnseen: this.#wasWriting || this.model.writing,
      }),
    );
    this.#effects = [];
    this.#timer = timer;
    this.#wasWriting = this.model.writing;
  }

  #report(violation: Violation | undefined): void {
    if (violation) this.#world.flag(violation.invariant, `call ${this.step.call}: ${violation.message}`);
  }

  #saw(effect: string): void {
    this.#effects.push(effect);
    const text = effect
      .replace(/^(open|abort) 0/, '$1 permission prompt')
      .replace(/^(open|abort) (?=\d)/, '$1 form ');
    this.#world.trace?.push({ from: 'host', to: 'caller', text: `${text} (call ${this.step.call})` });
  }

  #openPrompt(number: number, signal: AbortSignal, end: (reply: Reply, seed: number) => void): void {
    const prompt = (reply: Reply, seed: number) => {
      const at = this.prompts.indexOf(prompt);
      if (at < 0) return;
      this.prompts.splice(at, 1);
      signal.removeEventListener('abort', aborted);
      end(reply, seed);
    };
    const aborted = () => {
      this.#saw(`abort ${number}`);
      // Later, so that the model hears of the cause before it hears of the prompt closing.
      if (!this.has('stubborn')) queueMicrotask(() => prompt('cancel', 0));
    };
    this.#saw(`open ${number}`);
    this.prompts.push(prompt);
    signal.addEventListener('abort', aborted);
  }

  #onPermission(signal: AbortSignal): Promise<Permission> {
    return new Promise((resolve, reject) => {
      this.#openPrompt(0, signal, (reply) => {
        this.tell({ type: 'admit_ended', allowed: reply === 'accept' });
        if (reply === 'throw') reject(new Error('the prompt broke'));
        else resolve({ decision: reply === 'accept' ? 'allow' : 'deny' });
      });
    });
  }

  #onForm({ message, fields }: Form, { signal }: InteractionContext): Promise<Answer> {
    const form = ++this.#forms;
    const answerOf = (reply: Reply, seed: number): Answer => {
      if (reply === 'invalid') return { action: 'accept', values: { 'no such field': true } };
      if (reply !== 'accept') return { action: reply === 'decline' ? reply : 'cancel' };
      // A puppet gets its own question back, and so knows whether the answer is for it.
      const values =
        this.step.seed === undefined
          ? { token: `${message} as form ${form}` }
          : sampleOfFields(fields, new Dice(seed));
      return values ? { action: 'accept', values } : { action: 'decline' };
    };
    return new Promise((resolve, reject) => {
      this.#openPrompt(form, signal, (reply, seed) => {
        const answer = answerOf(reply, seed);
        this.tell({
          type: 'form_ended',
          form,
          answer: reply === 'throw' ? 'thrown' : reply === 'invalid' ? reply : answer,
        });
        if (reply === 'throw') reject(new Error('the form broke'));
        else resolve(answer);
      });
    });
  }

  #onChunk(chunk: Uint8Array): Promise<void> {
    if (this.consume || this.outcome)
      this.#report({ invariant: 'data', message: 'a chunk came during another, or after the end' });
    if (this.step.seed === undefined) this.streamed.push(...chunk);
    return new Promise((resolve, reject) => {
      this.consume = (fail) => {
        this.consume = undefined;
        this.tell({ type: fail ? 'consumer_failed' : 'chunk_consumed' });
        if (fail) reject(new Error('the consumer broke'));
        else resolve();
      };
    });
  }
}
