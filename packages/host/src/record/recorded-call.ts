import type { CallContext, CallPhase, Outcome } from 'capbroker/broker';
import { type Caller, copyOf, type Form, MASK, type Progress } from '#protocol';
import { freeze } from '../freeze.js';
import type { Decision } from '../permissions/decision.js';
import { Secrets, type ToolMarks } from '../secrets/secrets.js';
import type { Call } from '../types.js';
import type { CallChange } from './changes.js';
import type { Origin, Request } from './request.js';
import type { Target } from './target.js';

/** Keeps the changes of the calls that it is given. */
export interface Journal {
  /**
   * Takes each change, in order, and must not throw. A promise for `started` or `admitted` holds the call back:
   * it goes on when that resolves, and ends as `store_failed` if that rejects. For a durable call, one for `ended` or
   * `reconciled` holds back its provider's release. No other change is waited for.
   */
  write(call: RecordedCall, change: CallChange): Promise<unknown> | undefined;
}

const NO_JOURNALS: readonly Journal[] = [];
const NO_FIELDS: readonly string[] = [];

/** The host's one record of a call. Only `CallStream` changes it, and everything else reads it. */
export class RecordedCall {
  readonly invocationId: string;
  /** Set if a session started it, rather than the app. */
  readonly origin: Origin | undefined;
  readonly caller: Caller | undefined;
  /** The tool's name as the caller gave it. */
  readonly name: string;
  readonly context: CallContext;
  /** What its provider is told. A tracer may replace it at `started`, and what it adds is neither judged nor stored. */
  sentContext: CallContext;
  /** The session for which a yes may last: its own, unless callers who cannot be told apart share it. */
  readonly grantSessionId: string | undefined;
  readonly args: unknown;
  /** The arguments as they may be stored or shown. It is `args` itself if they hold no secret. */
  shownArgs: unknown;
  /** Undefined until the call has a secret. */
  secrets: Secrets | undefined;
  /** False for arguments that cannot be sent, and for those of a call that nothing was there to see. */
  readonly isFrozen: boolean;
  /** Undefined if the call was refused before it had one. */
  target: Target | undefined;
  journals = NO_JOURNALS;
  phase: CallPhase | 'judging' | 'awaiting_permission' = 'judging';
  timer: 'running' | 'off' = 'off';
  isJudged = false;
  /** Why it needs a person's yes or a grant, if it does. */
  asked: Decision | undefined;
  decision: Decision<'allow' | 'deny'> | undefined;
  /** Whether it is past everything that could have held its tool back. */
  admitted = false;
  progress: Progress | undefined;
  /** Of the form that is open. */
  interactionId: string | undefined;
  /** The last form, as it was shown. */
  form: Form | undefined;
  formOrigin: { readonly count: number; readonly askedAs: string | undefined } | undefined;
  /** As it may be stored or shown. */
  outcome: Outcome | undefined;
  isParked = false;
  #secretFields = NO_FIELDS;
  #view: (Omit<Call, 'args'> & { args: unknown }) | undefined;

  constructor(invocationId: string, request: Request, target: Target | undefined) {
    this.invocationId = invocationId;
    this.origin = request.origin;
    this.caller = request.caller;
    this.name = request.name;
    this.context = request.context;
    this.sentContext = request.context;
    this.grantSessionId = request.sharesSession ? undefined : request.context.sessionId;
    this.args = request.args;
    this.shownArgs = request.args;
    this.isFrozen = request.isFrozen;
    this.target = target;
  }

  /** Masks what these mark, on top of what is masked already. */
  mask({ args, fields }: ToolMarks): void {
    this.#secretFields = fields;
    if (args.length === 0) return;
    this.secrets ??= new Secrets();
    // Arguments that cannot be sent cannot be walked either.
    this.shownArgs = this.isFrozen ? freeze(this.secrets.args(this.shownArgs, args)) : MASK;
    if (this.#view) this.#view.args = this.#argsForApp();
  }

  /** A form of this call, as it may be stored or shown. */
  maskForm(form: Form): Form {
    const names = this.#secretFields;
    if (names.length > 0 || form.fields.some(({ secret }) => secret)) this.secrets ??= new Secrets();
    const { secrets } = this;
    if (!secrets) return form;
    return { ...form, fields: secrets.fields(form.fields, names), message: secrets.text(form.message) };
  }

  /** Who asked for which tool. */
  get subject(): Omit<Call, 'args'> {
    const { invocationId, target, caller } = this;
    if (!target) throw new TypeError('A call that was never routed has no subject.');
    const { info: definition, service } = target;
    const { name: tool, provider } = definition;
    return {
      invocationId,
      tool,
      provider,
      definition,
      ...this.context,
      ...(caller && { caller }),
      ...(service && { service }),
    };
  }

  /** The call as the app sees it. Made on first use, since a host with no policy or listener never looks. */
  get view(): Call {
    // Not a spread: V8 gives each copy that then gains a key a shape of its own, which slows all who read it.
    this.#view ??= Object.assign(this.subject, { args: this.#argsForApp() });
    return this.#view;
  }

  /** For the policy alone. */
  get unmaskedView(): Call {
    return this.shownArgs === this.args ? this.view : { ...this.subject, args: this.args };
  }

  /**
   * Frozen while the call is judged, so that a policy which edits them fails, and does not allow what it meant to
   * change. Once they have been sent, the app has a copy to do with as it likes.
   */
  #argsForApp(): unknown {
    return this.isFrozen && this.phase !== 'judging' ? copyOf(this.shownArgs) : this.shownArgs;
  }

  apply(change: CallChange): void {
    switch (change.type) {
      case 'rerouted':
        this.target = change.target;
        if (this.#view) Object.assign(this.#view, this.subject);
        break;
      case 'phase':
        this.phase = change.phase;
        this.timer = change.timer;
        if (this.#view && change.phase === 'dispatched') this.#view.args = this.#argsForApp();
        break;
      case 'judging':
        this.isJudged = true;
        this.asked = change.asked;
        break;
      case 'permission_asked':
        this.phase = 'awaiting_permission';
        this.asked = change.asked;
        break;
      case 'decided':
        this.decision = change.decision;
        break;
      case 'admitted':
        this.admitted = true;
        break;
      case 'progress':
        this.progress = change.progress;
        break;
      case 'form_opened':
        this.interactionId = change.interactionId;
        this.form = change.form;
        this.formOrigin = change;
        break;
      case 'form_closed':
        this.interactionId = undefined;
        break;
      case 'parked':
        this.isParked = true;
        break;
      case 'ended':
        this.outcome = change.outcome;
        break;
    }
  }
}
