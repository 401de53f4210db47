import {
  createIdSource,
  describeIssues,
  type Hello,
  inert,
  isKnownKind,
  type Limits,
  type ProviderFrame,
  providerFrameSchema,
  type RawFrame,
  type RegisterFrame,
  randomId,
  registerFrameSchema,
} from '#protocol';
import { asksSecret, CallRecord, PREFIX } from './call-record.js';
import { hasMeta, metaHoldersIn, UNASKED_META } from './meta.js';
import { RawLink, tightLimits } from './raw-link.js';
import type { Findings } from './report.js';
import { Breach, MissingTool } from './rules.js';
import { show, showFrame } from './show.js';
import type { Stdio } from './stdio.js';
import type { ConformOptions, Subject } from './subject.js';
import { type Expectation, Waiting } from './waiting.js';

/** A real host drops these when they are of the wrong type, so the schema lets them through. */
const PROGRESS_FIELDS = { current: 'number', total: 'number', message: 'string' };

function checkProgress(frame: RawFrame): void {
  for (const [field, type] of Object.entries(PROGRESS_FIELDS)) {
    if (field in frame && typeof frame[field] !== type)
      throw new Breach(`progress has ${show(frame[field])} for its ${field}`, 'MSG-4');
  }
}

/** What the host's next welcome says. */
export interface Terms {
  readonly offersFeatures: boolean;
  /** Laid over the usual ones. */
  readonly limits: Partial<Limits>;
}

/** A host from before any feature but resume. */
export const OLD_HOST: Terms = { offersFeatures: false, limits: {} };

/** The first thing that `reattach` needs and this hello does not have. */
export const lackedToReattach = (hello: Hello | undefined): string | undefined =>
  hello?.instance === undefined
    ? 'an instance'
    : ['not_begun', 'reconcile'].find((feature) => !hello.features.includes(feature));

/** A host that the checks drive frame by frame. It judges every frame of the provider as it comes. */
export class DifficultHost {
  readonly subject: Subject;
  readonly stdio: Stdio | undefined;
  readonly link: RawLink;
  readonly waiting: Waiting;
  readonly timeoutMs: number;
  readonly startupMs: number;
  linkId = randomId(16);
  /** Fresh names, for calls and for counters. */
  readonly newId = createIdSource();
  /** The offer of each tool. */
  readonly offerOf = new Map<string, string>();
  terms: Terms = { offersFeatures: true, limits: {} };
  hello: Hello | undefined;
  registration: RegisterFrame | undefined;
  readonly #findings: Findings;
  readonly #calls = new Map<unknown, CallRecord>();
  /** Calls that have broken a rule. What they say next would only blame other rules for it. */
  readonly #spoiled = new Set<CallRecord>();
  /** Calls of a link that was not resumed. */
  readonly #abandoned = new Set<unknown>();
  readonly #registrationIds = new Set<string>();
  #breach: Breach | undefined;

  constructor(subject: Subject, findings: Findings, options: ConformOptions, stdio?: Stdio) {
    this.stdio = stdio;
    this.subject = subject;
    this.#findings = findings;
    this.timeoutMs = options.timeoutMs ?? 5_000;
    this.startupMs = options.startupMs ?? tightLimits.startupMs;
    this.waiting = new Waiting(this.timeoutMs);
    this.link = new RawLink({
      onFrame: (frame) => this.#receive(frame),
      onBreach: (breach) => this.#note(breach),
      onChange: () => this.waiting.wake(),
      trace: (from, frame) => {
        stdio?.stray.passed(frame);
        options.onTrace?.(inert(`${from === 'host' ? '<' : '>'} ${showFrame(frame)}`));
      },
    });
    this.link.overStdio = stdio !== undefined;
    this.link.attach(subject.channel);
  }

  get takesNotBegun(): boolean {
    return this.agreesTo('not_begun');
  }

  /** To a provider that does not know the feature, `meta` is a field of its own, which hosts skip. */
  get #forbidsMeta(): boolean {
    return this.hello?.features.includes('meta') === true && !this.agreesTo('meta');
  }

  agreesTo(feature: string): boolean {
    if (feature === 'reattach' && (!this.subject.nextChannel || lackedToReattach(this.hello))) return false;
    return this.terms.offersFeatures && this.hello?.features.includes(feature) === true;
  }

  /** Like `waiting.until`, but gives up as soon as a rule is broken or the link is down. */
  until<Found>(expectation: Expectation, look: () => Found | undefined | false): Promise<Found> {
    return this.waiting.until(expectation, () => {
      if (this.#breach) throw this.#breach;
      const found = look();
      if (found || !this.link.down) return found;
      throw new Breach(`waited for ${expectation.what}, but ${this.link.down}`, expectation.rule);
    });
  }

  welcome(resumed?: { received: number }): void {
    this.link.send({
      kind: 'link.welcome',
      version: 1,
      linkId: this.linkId,
      name: this.hello?.name,
      features: [
        ...(this.link.resumable ? ['resume'] : []),
        ...['not_begun', 'secrets', 'meta', 'reconcile', 'reattach'].filter((feature) =>
          this.agreesTo(feature),
        ),
        'from-the-future',
      ],
      limits: { ...tightLimits, ...this.terms.limits, maxFromTheFuture: 1 },
      resumed,
      fromTheFuture: true,
    });
  }

  /** Forgets the link, so that the next welcome begins a new one. Its calls are kept if both links have `reattach`. */
  renew(terms: Terms): void {
    const wasHolding = this.agreesTo('reattach');
    this.terms = terms;
    if (wasHolding && this.agreesTo('reattach')) {
      for (const call of this.#calls.values()) call.loseLink();
    } else {
      for (const id of this.#calls.keys()) this.#abandoned.add(id);
      this.#calls.clear();
    }
    for (const known of [this.#registrationIds, this.offerOf]) known.clear();
    this.registration = undefined;
    this.linkId = randomId(16);
    this.link.renew();
  }

  /** Skips the check unless the provider has this tool. */
  need(tool: string): void {
    if (!this.offerOf.has(tool)) throw new MissingTool(tool);
  }

  /** The breach to report for this one: itself, unless a frame was lost among a child's other output. */
  rootOf(breach: Breach, call?: CallRecord): Breach {
    // What a frame broke has been traced already, when it came.
    if (this.#breach && !call) return breach;
    return this.stdio?.stray.cause(this.subject.channel.encoding, call?.id) ?? breach;
  }

  /** Sends these frames as one message. */
  send(...frames: RawFrame[]): void {
    for (const frame of frames) this.#calls.get(frame.invocationId)?.hostSaid(frame);
    this.link.send(...frames);
  }

  /** A call and its first frame, not yet sent. */
  prepare(tool: string, args: unknown, fields: Record<string, unknown> = {}): [CallRecord, RawFrame] {
    const offerId = fields.offerId ?? this.offerOf.get(tool);
    if (offerId === undefined) throw new MissingTool(tool);
    const id = typeof fields.invocationId === 'string' ? fields.invocationId : this.newId();
    const call = new CallRecord(id, tool, fields.admitted === true, fields.durable === true);
    this.#calls.set(call.id, call);
    const registrationId = this.registration?.registrationId;
    return [call, call.frame('call', { registrationId, offerId, tool, args, ...fields })];
  }

  call(tool: string, args: unknown, fields?: Record<string, unknown>): CallRecord {
    const [call, frame] = this.prepare(tool, args, fields);
    this.send(frame);
    return call;
  }

  /** Ends every call that a check left behind, so that the next one starts clean. */
  tidy(): void {
    this.link.spelling = undefined;
    this.stdio?.stray.forget();
    for (const call of this.#calls.values()) {
      if (!call.outcome && !call.ended && !call.isHeld) this.send(call.frame('cancel'));
      if (!call.released) this.send(call.frame('release'));
    }
    this.#breach = undefined;
  }

  #note(seen: Breach, call?: CallRecord): void {
    const breach = call ? this.rootOf(seen, call) : seen;
    if (breach.rule) this.#findings.note(breach.rule, 'fail', breach.message);
    this.#breach ??= breach;
  }

  #receive(raw: RawFrame): void {
    if (raw.kind === `${PREFIX}register`) {
      this.#register(raw);
      return;
    }
    const call = this.#calls.get(raw.invocationId);
    if (!isKnownKind(raw.kind) || (call && this.#spoiled.has(call))) return;
    try {
      const { data, error } = providerFrameSchema.safeParse(raw);
      if (error) throw new Breach(`${raw.kind} is not valid: ${describeIssues(error.issues)}`, 'MSG-4');
      if (data.kind === 'client.capability.progress') checkProgress(raw);
      if (data.kind === 'client.capability.not_begun' && !this.takesNotBegun)
        throw new Breach('not_begun came, and the welcome did not list that feature', 'BEGUN-4');
      if (asksSecret(data) && !this.agreesTo('secrets'))
        throw new Breach('a secret field came, and the welcome did not list the feature secrets', 'SECRET-2');
      this.#checkAccounting(data, call);
      if (this.#forbidsMeta && metaHoldersIn(data).some(hasMeta)) throw new Breach(UNASKED_META, 'VER-3');
      if (this.#abandoned.has(data.invocationId))
        throw new Breach(`${raw.kind} came for a call of the link before this one`, 'RES-4');
      const isReply = data.kind === 'client.capability.accepted';
      if (!call)
        throw new Breach(`${raw.kind} came for a call that was never made`, isReply ? 'CALL-1' : 'END-3');
      call.providerSaid(data);
    } catch (error) {
      if (!(error instanceof Breach)) throw error;
      if (call) this.#spoiled.add(call);
      this.#note(new Breach(call ? `${call.tool}: ${error.message}` : error.message, error.rule), call);
    }
  }

  /** Judges `reconciled` and `held` by what only the link knows. */
  #checkAccounting({ kind }: ProviderFrame, call: CallRecord | undefined): void {
    if (kind === 'client.capability.reconciled' && !this.agreesTo('reconcile'))
      throw new Breach('reconciled came, and the welcome did not list reconcile', 'VER-3');
    if (kind !== 'client.capability.held') return;
    if (!this.agreesTo('reattach')) {
      const rule = this.hello?.features.includes('reattach') ? 'HOLD-15' : 'VER-3';
      throw new Breach('held came, and the welcome did not list reattach', rule);
    }
    if (!call) throw new Breach('held came for a call that no link with reattach has had', 'HOLD-15');
    if (this.registration && !call.isParking) throw new Breach('held came after register', 'HOLD-4');
  }

  #register(raw: RawFrame): void {
    const { data, error } = registerFrameSchema.safeParse(raw);
    if (error) {
      this.#note(new Breach(`register is not valid: ${describeIssues(error.issues)}`, 'MSG-4'));
      return;
    }
    if (this.#registrationIds.has(data.registrationId))
      this.#note(new Breach(`two registrations have the id "${data.registrationId}"`, 'REG-3'));
    if (this.#forbidsMeta && data.offers.some(({ tools }) => tools.some(hasMeta)))
      this.#note(new Breach(UNASKED_META, 'VER-3'));
    this.#registrationIds.add(data.registrationId);
    // The first one is never released, so its tools stay callable whatever replaces it.
    if (!this.registration) this.registration = data;
    else this.send({ kind: `${PREFIX}registered`, registrationId: data.registrationId, refused: [] });
  }
}
