import {
  Abortable,
  type Budget,
  type CancelTimer,
  DEFAULT_TIMEOUT_MS,
  errorFor,
  type Failure,
  type FrameOf,
  type HostFrame,
  type Limits,
  type Log,
  messageOf,
  onAbort,
  type ScheduleTimeout,
  SENT,
  type ToolResult,
} from '#protocol';
import { dispatch } from './admission.js';
import { attempt, observe } from './callbacks.js';
import type { Chores } from './chores.js';
import type { CallTimer, Effect, Event, Transition } from './events.js';
import type { FrameSender, InvocationOptions, Outcome } from './options.js';
import { Feeder, Gatherer } from './result-sink.js';
import { reconciliationOf } from './settled.js';
import { hasOpenForm, type State, type Terms } from './state.js';
import { executionTimerRuns, step } from './step.js';

/** What every invocation of one broker shares. */
export interface Surroundings {
  readonly limits: Limits;
  readonly budget: Budget;
  readonly chores: Chores;
  readonly log: Log;
  readonly scheduleTimeout: ScheduleTimeout;
  senderFor(connectionId: string): FrameSender | undefined;
  letGo(invocation: Invocation): void;
  /** Its caller has its outcome, and its provider has yet to be released. */
  linger(invocation: Invocation): void;
  forget(invocation: Invocation): void;
}

class FormContext extends Abortable {
  constructor(readonly interactionId: string) {
    super();
  }
}

const ignore = () => {};
const MISSING: Failure = {
  code: 'protocol_violation',
  ran: 'maybe',
  detail: 'the chunked result is missing',
};
const NO_FEATURES: readonly string[] = [];

/** Drives one call: feeds events to `step`, and carries out the effects. It decides nothing. */
export class Invocation {
  readonly id: string;
  readonly options: InvocationOptions;
  readonly outcome: Promise<ToolResult>;
  /** The tool or service method, as messages name it. */
  readonly label: string;
  readonly #around: Surroundings;
  #state: State;
  #resolve: (result: ToolResult) => void = ignore;
  #reject: (error: unknown) => void = ignore;
  #activity: 'idle' | 'applying' | 'decoding' = 'idle';
  #deferred: Event[] | undefined;
  #prompt: Abortable | undefined;
  #sink: Gatherer | Feeder | undefined;
  #cancelTimer: CancelTimer | undefined;
  #timersStopped = 0;
  #cancelDeadline: CancelTimer | undefined;
  #unwatchSignal: (() => void) | undefined;

  constructor(id: string, label: string, options: InvocationOptions, around: Surroundings) {
    this.id = id;
    this.options = options;
    this.label = label;
    this.#around = around;
    const terms = {
      invocationId: id,
      hasAdmitHook: options.admit !== undefined,
      hasFormHandler: options.requestInteraction !== undefined,
      hasChunkConsumer: options.onChunk !== undefined,
      resetTimeoutOnProgress: options.resetTimeoutOnProgress === true,
      limits: around.limits,
      canReconcile: false,
    };
    // Until `start`, no event may do anything.
    this.#state = { phase: 'ended', terms };
    this.outcome = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
  }

  get isSettled(): boolean {
    return this.#state.phase === 'settled';
  }

  /** Those of its provider's link. */
  get features(): readonly string[] {
    return this.#around.senderFor(this.options.registration.connectionId)?.features ?? NO_FEATURES;
  }

  get #canReconcile(): boolean {
    return this.options.onReconciled !== undefined && this.features.includes('reconcile');
  }

  start(frame: FrameOf<'call' | 'service_call'>): void {
    this.begin((terms) => dispatch(Object.assign(terms, { canReconcile: this.#canReconcile }), frame));
  }

  /** Starts a call with any first transition. */
  begin(first: (terms: Terms) => Transition): void {
    const transition = first(this.#state.terms);
    if (transition.state.phase !== 'settled') this.#watchCaller();
    this.#run(transition);
  }

  /** Starts a call whose frame must wait for `hooks`. */
  judge(hooks: (context: Abortable) => unknown, frameOf: () => FrameOf<'call' | 'service_call'>): void {
    const context = new Abortable();
    this.#prompt = context;
    this.#state = { phase: 'judging', terms: this.#state.terms };
    this.#watchCaller();
    attempt(() => hooks(context)).then(
      () =>
        this.handle({
          type: 'judge_allowed',
          frame: frameOf(),
          hasAdmitHook: this.options.admit !== undefined,
          canReconcile: this.#canReconcile,
        }),
      (error) => this.handle({ type: 'judge_refused', error }),
    );
  }

  /** An event that comes during a transition, as from one of its own effects, waits until that is done. */
  handle(event: Event): void {
    if (this.#activity === 'idle') {
      this.#run(step(this.#state, event));
      return;
    }
    // What follows the end of a result counts for nothing, and must not pile up.
    if (this.#activity === 'decoding' && (event.type === 'frame' || event.type === 'malformed_frame')) return;
    this.#deferred ??= [];
    this.#deferred.push(event);
  }

  #watchCaller(): void {
    const { signal, deadlineMs } = this.options;
    if (signal) {
      this.#unwatchSignal = onAbort(signal, () =>
        this.handle({ type: 'cancel', detail: 'the call was cancelled', cause: signal.reason }),
      );
    }
    if (deadlineMs !== undefined && deadlineMs !== Infinity) {
      const expire = () => this.handle({ type: 'deadline' });
      this.#cancelDeadline = this.#around.scheduleTimeout(expire, deadlineMs, { purpose: 'deadline' });
    }
  }

  #run(first: Transition): void {
    this.#activity = 'applying';
    try {
      for (let next: Transition | undefined = first; next && !this.#holdsBack(next); ) {
        this.#apply(next);
        const event = this.#deferred?.shift();
        next = event && step(this.#state, event);
      }
    } finally {
      if (this.#activity === 'applying') this.#activity = 'idle';
    }
  }

  /** A large result takes several turns to decode. To the call, that is all one step. */
  #holdsBack(transition: Transition): boolean {
    const decoding =
      this.#sink instanceof Gatherer &&
      transition.effects.some(({ type }) => type === 'resolve_gathered') &&
      this.#sink.finish(this.#around.limits, this.#around.chores);
    if (!decoding) return false;
    this.#activity = 'decoding';
    void decoding.then(() => this.#run(transition));
    return true;
  }

  #apply({ state, effects }: Transition): void {
    const before = this.#state;
    this.#state = state;
    this.#observe(before, { state, effects });
    for (const effect of effects) {
      try {
        this.#perform(effect);
      } catch (error) {
        this.#around.log('error', `${this.label}: ${effect.type} threw: ${messageOf(error)}`);
      }
    }
    if (state.phase === before.phase) return;
    if (state.phase === 'settled') this.#around.linger(this);
    else if (state.phase === 'parked' || before.phase === 'settled') this.#leave();
  }

  #observe(before: State, { state, effects }: Transition): void {
    const { options } = this;
    if (state.phase === 'parked') {
      if (before.phase !== 'parked') this.#contain('onParked', () => options.onParked?.());
      return;
    }
    if (options.onFormClosed && hasOpenForm(before) && !hasOpenForm(state)) {
      const answer =
        state.phase === 'detached'
          ? state.answer
          : effects.find((effect) => effect.type === 'deliver_answer')?.frame.result;
      this.#contain('onFormClosed', () => options.onFormClosed?.(answer));
    }
    if (!options.onPhase || state.phase === 'judging' || state.phase === 'detached') return;
    if (state.phase === 'settled' || state.phase === 'ended') return;
    const runs = executionTimerRuns(state);
    if (state.phase === before.phase && runs === executionTimerRuns(before)) return;
    const phase = state.phase === 'draining' ? 'chunked' : state.phase;
    this.#contain('onPhase', () => options.onPhase?.(phase, runs ? 'running' : 'off'));
  }

  #perform(effect: Effect): void {
    switch (effect.type) {
      case 'send':
        this.#send(effect.frame);
        break;
      case 'deliver_answer':
        this.#deliverAnswer(effect.form, effect.frame);
        break;
      case 'start_timer':
        this.#startTimer(effect.timer);
        break;
      case 'stop_timer':
        this.#stopTimer();
        break;
      case 'run_admit':
        this.#runAdmit();
        break;
      case 'open_form':
        this.#openForm(effect);
        break;
      case 'abort_prompt':
        if (this.#prompt)
          Abortable.abort(this.#prompt, new DOMException(`${this.label}: ${effect.why}`, 'AbortError'));
        break;
      case 'report_progress': {
        const { kind: _kind, invocationId: _id, ...progress } = effect.frame;
        this.#contain('onProgress', () => this.options.onProgress?.(progress));
        break;
      }
      case 'start_gathering':
        this.#sink = new Gatherer(this.#around.budget, effect.start);
        break;
      case 'gather':
        this.#gather(effect.data);
        break;
      case 'feed_consumer':
        this.#sink ??= this.#createFeeder();
        this.#sink.add(effect.data);
        break;
      case 'let_go':
        this.#around.letGo(this);
        break;
      case 'resolve':
        this.#settle({ result: effect.result });
        break;
      case 'resolve_gathered':
        this.#resolveGathered();
        break;
      case 'reject':
        this.#fail(effect.failure);
        break;
      case 'report_reconciled':
        this.#contain('onReconciled', () =>
          this.options.onReconciled?.(reconciliationOf(this.label, effect.frame)),
        );
        break;
      case 'await_kept':
        attempt(() => this.options.kept?.()).then(() => this.handle({ type: 'kept' }), ignore);
        break;
    }
  }

  #write(frame: HostFrame): Promise<void> {
    return attempt(() => {
      const sender = this.#around.senderFor(this.options.registration.connectionId);
      if (!sender) throw new Error('the connection is gone');
      return sender.send(frame);
    });
  }

  #send(frame: HostFrame): void {
    const { kind } = frame;
    const writing = this.#write(frame);
    if (writing !== SENT) writing.catch((error) => this.handle({ type: 'write_failed', kind, error }));
  }

  #deliverAnswer(form: number, frame: HostFrame): void {
    this.#write(frame).then(
      () => this.handle({ type: 'answer_written', form }),
      (error) => this.handle({ type: 'answer_write_failed', form, error }),
    );
  }

  #startTimer(timer: CallTimer): void {
    this.#stopTimer();
    const { timeoutMs = DEFAULT_TIMEOUT_MS, interactionTimeoutMs = Infinity } = this.options;
    const ms =
      timer === 'execution'
        ? timeoutMs
        : timer === 'interaction'
          ? interactionTimeoutMs
          : this.#around.limits.withdrawalMs;
    if (ms === Infinity) return;
    // A scheduler may still fire a timer that it was told to cancel; only the current one counts.
    const stopped = this.#timersStopped;
    const fire = () => {
      if (this.#timersStopped === stopped) this.handle({ type: 'timer', timer });
    };
    this.#cancelTimer = this.#around.scheduleTimeout(fire, ms, { purpose: timer });
  }

  #stopTimer(): void {
    const cancel = this.#cancelTimer;
    this.#cancelTimer = undefined;
    this.#timersStopped++;
    cancel?.();
  }

  #runAdmit(): void {
    const context = new Abortable();
    this.#prompt = context;
    attempt(() => this.options.admit?.(context)).then(
      () => this.handle({ type: 'admit_allowed' }),
      (error) => this.handle({ type: 'admit_refused', error }),
    );
  }

  #openForm({ form, request, askedAs }: Extract<Effect, { type: 'open_form' }>): void {
    const context = new FormContext(`${this.id}-${form}`);
    this.#prompt = context;
    this.#awaitAnswer(
      form,
      attempt(() => this.options.requestInteraction?.(request, context, { form, askedAs })),
    );
  }

  /** Apart from `#openForm`, so that what waits on a person holds on to nothing but the form's number. */
  #awaitAnswer(form: number, answering: Promise<unknown>): void {
    const failed = (error: unknown) => this.handle({ type: 'handler_failed', form, error });
    answering.then((answer) => {
      try {
        this.handle({ type: 'answered', form, answer });
      } catch (error) {
        // Reading the answer ran a getter of the handler's that threw.
        failed(error);
      }
    }, failed);
  }

  #gather(data: Uint8Array): void {
    try {
      this.#sink?.add(data);
    } catch (error) {
      this.handle({ type: 'consumer_failed', error });
    }
  }

  #createFeeder(): Feeder {
    return new Feeder(this.#around.budget, {
      take: (chunk) => this.options.onChunk?.(chunk),
      taken: () => this.handle({ type: 'chunk_consumed' }),
      failed: (error) => this.handle({ type: 'consumer_failed', error }),
    });
  }

  #resolveGathered(): void {
    const gathered = (this.#sink instanceof Gatherer && this.#sink.gathered) || MISSING;
    if ('code' in gathered) this.#fail(gathered);
    else this.#settle({ result: gathered });
  }

  #fail(failure: Failure): void {
    this.#settle({ error: errorFor(this.label, failure) });
  }

  #settle(outcome: Outcome): void {
    if ('result' in outcome) this.#resolve(outcome.result);
    else this.#reject(outcome.error);
    this.#leave();
    if (this.options.onEnd) this.#contain('onEnd', () => this.options.onEnd?.(outcome));
  }

  #leave(): void {
    this.#sink?.discard();
    this.#sink = undefined;
    this.#around.forget(this);
    this.#unwatchSignal?.();
    this.#cancelDeadline?.();
  }

  #contain(name: string, observer: () => unknown): void {
    observe(this.#around.log, this.label, name, observer);
  }
}
