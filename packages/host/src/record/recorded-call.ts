import type { CallContext, CallPhase, Outcome } from 'capbroker/broker';
import { type Caller, copyOf, type Progress } from '#protocol';
import type { Decision } from '../permissions/decision.js';
import type { Call } from '../types.js';
import type { CallChange } from './changes.js';
import type { Origin, Request } from './request.js';
import type { Target } from './target.js';

/** Keeps the changes of the calls that it is given. */
export interface Journal {
  /**
   * Takes each change, in order, and must not throw. A promise for `started` or `admitted` holds the call back:
   * it goes on when that resolves, and ends as `store_failed` if that rejects. No other change is waited for.
   */
  write(call: RecordedCall, change: CallChange): Promise<unknown> | undefined;
}

const NO_JOURNALS: readonly Journal[] = [];

/** The host's one record of a call. Only `CallStream` changes it, and everything else reads it. */
export class RecordedCall {
  readonly invocationId: string;
  /** Set if a session started it, rather than the app. */
  readonly origin: Origin | undefined;
  readonly caller: Caller | undefined;
  /** The tool's name as the caller gave it. */
  readonly name: string;
  readonly context: CallContext;
  /** The session for which a yes may last: its own, unless callers who cannot be told apart share it. */
  readonly grantSessionId: string | undefined;
  readonly args: unknown;
  /** False for arguments that cannot be sent, and for those of a call that nothing was there to see. */
  readonly isFrozen: boolean;
  /** Undefined if the call was refused before it had one. */
  target: Target | undefined;
  journals = NO_JOURNALS;
  phase: CallPhase | 'judging' | 'awaiting_permission' = 'judging';
  timer: 'running' | 'off' = 'off';
  /** Why a person was asked, if one was. */
  asked: Decision | undefined;
  decision: Decision<'allow' | 'deny'> | undefined;
  /** Whether it is past everything that could have held its tool back. */
  admitted = false;
  progress: Progress | undefined;
  /** Of the form that is open. */
  interactionId: string | undefined;
  outcome: Outcome | undefined;
  #view: (Omit<Call, 'args'> & { args: unknown }) | undefined;

  constructor(invocationId: string, request: Request, target: Target | undefined) {
    this.invocationId = invocationId;
    this.origin = request.origin;
    this.caller = request.caller;
    this.name = request.name;
    this.context = request.context;
    this.grantSessionId = request.sharesSession ? undefined : request.context.sessionId;
    this.args = request.args;
    this.isFrozen = request.isFrozen;
    this.target = target;
  }

  /** The arguments as they may be stored or shown. */
  get shownArgs(): unknown {
    return this.args;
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
    this.#view ??= { ...this.subject, args: this.#argsForApp() };
    return this.#view;
  }

  /**
   * Frozen while the call is judged, so that a policy which edits them fails, and does not allow what it meant to
   * change. Once they have been sent, the app has a copy to do with as it likes.
   */
  #argsForApp(): unknown {
    return this.isFrozen && this.phase !== 'judging' ? copyOf(this.args) : this.args;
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
        break;
      case 'form_closed':
        this.interactionId = undefined;
        break;
      case 'ended':
        this.outcome = change.outcome;
        break;
    }
  }
}
