import type { Call, CallOptions, HostEvents, InteractionContext, Permission } from 'capbroker/host';
import { type Answer, CapabilityError, type Form, isRecord, type RawFrame, type ToolResult } from '#protocol';
import type { PendingTimer } from '../manual-clock.js';
import { Dice } from './dice.js';
import { hasHole } from './holes.js';
import type { Violation } from './invariants.js';
import { apply } from './model.js';
import { type Input, type ModelTerms, newModel } from './model-state.js';
import { checkFrame, checkStep, endingToken } from './monitor.js';
import type { OwnHost, Verdict } from './own-host.js';
import { sampleOfFields } from './samples.js';
import { rogueFeatures, type Setting } from './setting.js';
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
  /** Handlers that have not yet settled, oldest first. */
  readonly prompts: ((reply: Reply, seed: number) => void)[] = [];
  readonly streamed: number[] = [];
  made: { readonly tool: string; readonly args: unknown; readonly isOwn: boolean } | undefined;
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
  reconciliation: HostEvents['call_reconciled'] | undefined;
  rule: (() => void) | undefined;
  consume: ((fail: boolean) => void) | undefined;
  readonly #world: Setting;
  readonly #caller = new AbortController();
  readonly #readOnly: boolean;
  /** The app's own say, in a call of its own tool. */
  readonly #app: OwnHost | undefined;
  #verdict: Verdict;
  #wasRefusedAnswer = false;
  #effects: string[] = [];
  #timer: PendingTimer | undefined;
  #forms = 0;
  #answersSeen = 0;
  #answeredForms: number[] = [];
  #wasWriting = false;

  constructor(world: Setting, step: StepOf<'call'>, readOnly: boolean) {
    this.#world = world;
    this.step = step;
    this.#readOnly = readOnly;
    this.#app = step.seed === undefined ? undefined : world.own?.host;
    this.#verdict = this.has('deny') ? 'deny' : this.has('ask') ? 'ask' : 'allow';
  }

  get terms(): ModelTerms {
    const { host, limits, setup } = this.#world;
    const asks = this.#verdict === 'ask';
    const isGranted = () => this.#app && host.grants().some(({ tool }) => tool === this.made?.tool);
    return {
      admittedAtOnce: (this.#readOnly || this.has('immediate')) && !asks,
      asksPermission: asks && !isGranted(),
      hasFormHandler: true,
      hasConsumer: this.has('consumer'),
      resetOnProgress: this.has('reset_on_progress'),
      canReconcile:
        this.step.provider === 'a' || setup.b !== 'rogue' || rogueFeatures(setup).includes('reconcile'),
      isDurable: false,
      limits,
    };
  }

  /** Whether it gave a result, with every form accepted. */
  get wentWell(): boolean {
    return (
      this.outcome !== undefined && !(this.outcome instanceof CapabilityError) && !this.#wasRefusedAnswer
    );
  }

  has(trait: StepOf<'call'>['traits'][number]): boolean {
    return this.step.traits.includes(trait);
  }

  start(tool: string, args: unknown): void {
    const ms = this.step.call * TIMER_UNIT_MS;
    this.made = { tool, args, isOwn: this.#app !== undefined };
    const options: CallOptions = {
      toolCallId: String(this.step.call),
      signal: this.#caller.signal,
      admission: this.has('immediate') ? 'immediate' : undefined,
      timeoutMs: ms,
      interactionTimeoutMs: ms,
      deadlineMs: ms,
      // A prompt that ignores its own expiry is waited for by a timer that cannot be told from the broker's.
      permissionTimeoutMs: this.has('stubborn') ? undefined : ms,
      resetTimeoutOnProgress: this.terms.resetOnProgress,
      onProgress: () => this.#saw('progress'),
      onChunk: this.terms.hasConsumer ? (chunk) => this.#onChunk(chunk) : undefined,
      onInteraction: (form, context) => this.#onForm(form, context),
      onPermission: (call, context) => this.#onPermission(call, context),
    };
    const settled = (outcome: unknown, result?: ToolResult) => {
      this.outcome = outcome instanceof CapabilityError ? outcome : result;
      this.phase = 'ended';
      // A tool of your own may say what it likes.
      if (outcome instanceof CapabilityError && !this.#world.own && hasHole(outcome.message))
        this.#world.flag('true-account', `"${outcome.message}" does not say why`);
      this.#saw(
        `settle ${outcome instanceof CapabilityError ? endingToken(outcome) : result ? 'result' : outcome}`,
      );
    };
    this.#world.host
      .call(`${this.step.provider}/${tool}`, args, options)
      .then((result) => settled(undefined, result), settled);
  }

  /** The host's policy, as far as this call goes. */
  decide(call: Call): Verdict | Promise<Verdict> {
    const decide = (verdict: Verdict) => {
      this.#verdict = verdict;
      if (this.model.stage === 'undecided')
        this.tell(verdict === 'deny' ? { type: 'refused', code: 'denied' } : { type: 'dispatch' });
      return verdict;
    };
    const hold = (verdict: Verdict) =>
      new Promise<Verdict>((resolve) => {
        this.rule = () => {
          this.rule = undefined;
          resolve(decide(verdict));
        };
      });
    const next = this.has('slow_policy') ? hold : decide;
    return this.#app?.decide(call)?.then(next) ?? next(this.#verdict);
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
    if (open === null || !this.model.writing) return;
    this.#answeredForms.push(forms);
    this.#wasRefusedAnswer ||= !(
      input.type === 'form_ended' &&
      isRecord(input.answer) &&
      input.answer.action === 'accept'
    );
  }

  reconciled(event: HostEvents['call_reconciled']): void {
    const isInDoubt = this.outcome instanceof CapabilityError && this.outcome.code === 'outcome_unknown';
    if (this.reconciliation || !isInDoubt)
      this.#report({ invariant: 'reconciled', message: 'it was reconciled twice, or was never in doubt' });
    this.reconciliation = event;
    this.#saw(`reconciled ${event.ran}`);
  }

  /** Its own provider has said that it holds it. On a later link, its registration is another. */
  held(): void {
    if (!this.model.connected) this.registrationId = undefined;
    this.tell({ type: 'held' });
  }

  owns(timer: PendingTimer): boolean {
    return Math.ceil(timer.ms / TIMER_UNIT_MS) === this.step.call;
  }

  /** A frame about this call has left the host, for the first time. */
  sent(frame: RawFrame): void {
    this.registrationId ??= frame.registrationId;
    // Whatever it is sent after these needs no registration.
    if (frame.kind === 'client.capability.inquire' || frame.kind === 'client.capability.release')
      this.registrationId = undefined;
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

  /** A step ends it, though not before the app's own handler, if it has one, has `given` the answer. */
  #openPrompt<Given>(
    number: number,
    signal: AbortSignal,
    given: Promise<Given> | undefined,
    end: (reply: Reply, seed: number, given: Given | undefined) => void,
  ): void {
    let answer: Given | undefined;
    let isOffered = false;
    const prompt = (reply: Reply, seed: number) => {
      const at = this.prompts.indexOf(prompt);
      if (at < 0) return;
      this.prompts.splice(at, 1);
      signal.removeEventListener('abort', aborted);
      end(reply, seed, signal.aborted ? undefined : answer);
    };
    const offer = () => {
      if (!isOffered) this.prompts.push(prompt);
      isOffered = true;
    };
    const aborted = () => {
      this.#saw(`abort ${number}`);
      offer();
      // Later, so that the model hears of the cause before it hears of the prompt closing.
      if (!this.has('stubborn')) queueMicrotask(() => prompt('cancel', 0));
    };
    this.#saw(`open ${number}`);
    signal.addEventListener('abort', aborted);
    if (!given) offer();
    void given?.then((value) => {
      answer = value;
      offer();
    });
  }

  #onPermission(call: Call, context: { readonly signal: AbortSignal }): Promise<Permission> {
    return new Promise((resolve, reject) => {
      this.#openPrompt(0, context.signal, this.#app?.permit(call, context), (reply, _seed, given) => {
        const permission = given ?? { decision: reply === 'accept' ? 'allow' : 'deny' };
        this.tell({ type: 'admit_ended', allowed: permission.decision === 'allow' });
        if (reply === 'throw' && !given) reject(new Error('the prompt broke'));
        else resolve(permission);
      });
    });
  }

  #onForm(shown: Form, context: InteractionContext): Promise<Answer> {
    const { message, fields } = shown;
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
      this.#openPrompt(form, context.signal, this.#app?.answer(shown, context), (step, seed, given) => {
        const reply = given ? 'accept' : step;
        const answer = given ?? answerOf(reply, seed);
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
