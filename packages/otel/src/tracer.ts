import { type Context, context, ROOT_CONTEXT, type Span, SpanStatusCode, trace } from '@opentelemetry/api';
import type { CallChange, CallTracer, Reconciliation, RecordedCall } from '#host';
import { contain, type Log, messageOf, VERSION } from '#protocol';
import { identityOf, spanNameOf } from './attributes.js';
import { argumentsOf, contentOf } from './content.js';
import { type Ending, endingOf, reconciledAs, unfinished } from './ending.js';
import { eventOf } from './events.js';
import { Histograms } from './histograms.js';
import type { TraceOptions } from './options.js';
import { carrierOf, parentIn } from './propagation.js';
import { Stopwatch } from './stopwatch.js';

interface OpenCall {
  readonly span: Span;
  /** The context in which its span is the active one. */
  readonly within: Context;
  readonly watch: Stopwatch;
  /** Kept until the end, since a form may yet show that something in them is a secret. */
  args?: unknown;
}

function conclude(span: Span, { attributes, failure }: Ending): void {
  span.setAttributes(attributes);
  if (failure) span.setStatus({ code: SpanStatusCode.ERROR, message: failure.message });
  span.end();
}

/** Turns the changes of one host's calls into spans. A span ends when its call leaves `#open`, and so only once. */
export class HostTracer implements CallTracer {
  readonly #tracer = trace.getTracer('capbroker', VERSION);
  readonly #histograms = new Histograms();
  readonly #open = new Map<RecordedCall, OpenCall>();
  /** Where the calls that may yet be reconciled were traced. */
  readonly #inDoubt = new WeakMap<RecordedCall, Context>();
  #hasWarned = false;

  constructor(
    private readonly options: Required<TraceOptions>,
    private readonly log: Log,
  ) {}

  readonly read = (call: RecordedCall, change: CallChange): void =>
    this.#guard(() => this.#take(call, change));

  stop(): void {
    for (const [call, open] of this.#open) this.#guard(() => this.#end(call, open, unfinished('untraced')));
  }

  /** Samplers, processors and propagators are the app's code. One that fails for one call tends to for all. */
  #guard(work: () => void): void {
    contain(work, (error) => {
      if (this.#hasWarned) return;
      this.#hasWarned = true;
      this.log('warn', `telemetry failed, and later failures will not be logged: ${messageOf(error)}`);
    });
  }

  #take(call: RecordedCall, change: CallChange): void {
    if (change.type === 'started') this.#start(call);
    else if (change.type === 'reconciled') this.#reconcile(call, change.reconciliation);
    else {
      const open = this.#open.get(call);
      if (open) this.#follow(call, open, change);
    }
  }

  #start(call: RecordedCall): void {
    const { meta } = call.context;
    // Only a call from an earlier life of the host starts part of the way through. What is active did not cause it.
    const active = call.admitted || call.isJudged ? ROOT_CONTEXT : context.active();
    let parent = active;
    this.#guard(() => {
      parent = parentIn(meta, active);
    });
    const ambient = trace.getSpanContext(active);
    const isPassedOver = ambient && ambient.spanId !== trace.getSpanContext(parent)?.spanId;
    const links = isPassedOver ? [{ context: ambient }] : [];
    const span = this.#tracer.startSpan(spanNameOf(call), { attributes: identityOf(call), links }, parent);
    const open = { span, within: trace.setSpan(parent, span), watch: new Stopwatch(call, performance.now()) };
    this.#open.set(call, open);
    if (this.options.propagate && call.target) this.#guard(() => this.#propagate(call, open));
    this.#keepArguments(call, open);
  }

  #propagate(call: RecordedCall, { within }: OpenCall): void {
    const carrier = carrierOf(within);
    if (Object.keys(carrier).length > 0)
      call.sentContext = { ...call.context, meta: { ...call.context.meta, ...carrier } };
  }

  #keepArguments(call: RecordedCall, open: OpenCall): void {
    if (this.options.arguments && open.span.isRecording()) open.args = argumentsOf(call);
  }

  #follow(call: RecordedCall, open: OpenCall, change: CallChange): void {
    if (change.type === 'parked') this.#end(call, open, unfinished('parked'));
    else if (change.type === 'ended') this.#end(call, open, endingOf(change.outcome));
    else {
      open.watch.lap(call, performance.now());
      if (change.type === 'rerouted') this.#keepArguments(call, open);
      const event = eventOf(change);
      if (event) open.span.addEvent(...event);
    }
  }

  #end(call: RecordedCall, { span, within, watch, args }: OpenCall, ending: Ending): void {
    this.#open.delete(call);
    const times = watch.lap(call, performance.now());
    span.setAttributes({
      'capbroker.call.person_duration': times.person,
      'capbroker.call.provider_duration': times.provider,
    });
    if (call.outcome && ending.ran === 'maybe')
      this.#inDoubt.set(call, trace.setSpanContext(ROOT_CONTEXT, span.spanContext()));
    this.#guard(() => this.#addContent(span, call, args, ending));
    this.#guard(() => conclude(span, ending));
    if (call.outcome) this.#histograms.record(call, ending, times, within);
  }

  /** The call's own span has been exported by now, so this is another, beneath it. */
  #reconcile(call: RecordedCall, reconciliation: Reconciliation): void {
    const ending = reconciledAs(reconciliation);
    const parent = this.#inDoubt.get(call) ?? ROOT_CONTEXT;
    const { 'gen_ai.operation.name': _operation, ...attributes } = identityOf(call);
    const span = this.#tracer.startSpan(spanNameOf(call, 'reconcile'), { attributes }, parent);
    this.#guard(() => this.#addContent(span, call, undefined, ending));
    conclude(span, ending);
  }

  #addContent(span: Span, call: RecordedCall, args: unknown, { result }: Ending): void {
    if (span.isRecording())
      span.setAttributes(contentOf(call, args, this.options.results ? result : undefined));
  }
}
