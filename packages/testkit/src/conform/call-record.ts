import {
  Assembly,
  addChunk,
  checkEnd,
  defaultLimits,
  type FrameOf,
  type ProviderFrame,
  type RawFrame,
  startTransfer,
  type ToolResult,
  type Transfer,
} from '#protocol';
import { tightLimits } from './raw-link.js';
import { Breach } from './rules.js';

export const PREFIX = 'client.capability.';

export const asksSecret = (frame: ProviderFrame): boolean =>
  frame.kind === 'client.capability.interaction_request' &&
  Boolean(frame.request.fields?.some(({ secret }) => secret));

export type Outcome =
  | { readonly type: 'result'; readonly result: ToolResult }
  | {
      readonly type: 'failed' | 'rejected' | 'not_begun';
      readonly message: string;
      readonly code?: string;
      readonly outcomeUnknown?: true;
    };

/** A frame of the call itself, as against one that accounts for it. */
type OwnFrame = Exclude<ProviderFrame, FrameOf<'held' | 'reconciled'>>;

/** Far more than any check asks for, so that an endless result cannot fill our memory. */
const MOST_BYTES = 16 * 1024 * 1024;

/** What has passed each way in one call, and the judge of whether each frame of the provider may come now. */
export class CallRecord {
  readonly id: string;
  readonly tool: string;
  accepted = false;
  progressed = false;
  forms: string[] = [];
  /** The forms withdrawn on this link. */
  withdrawn: string[] = [];
  hasAskedSecret = false;
  openForm: string | undefined;
  transfer: Transfer | undefined;
  isStream = false;
  credit = 0;
  outcome: Outcome | undefined;
  /** The host has ended the call, so whatever else comes may have crossed that on the wire. */
  ended = false;
  released = false;
  /** It was ended while it waited for an answer or credit, so no form or chunk can have crossed that. */
  endedWaiting = false;
  isInquired = false;
  account: FrameOf<'reconciled'> | undefined;
  /** `park` has been sent and not yet answered, so other frames may cross it. */
  isParking = false;
  /** The provider must say nothing of it but `held`. */
  isHeld = false;
  /** `held` has come for it since its link last ended, or it was parked. */
  isAnnounced = false;
  #isTakenUp = false;
  #wasStoppedUnadmitted = false;
  readonly #isDurable: boolean;
  readonly #cameAdmitted: boolean;
  #admitted: boolean;
  #started = false;
  #assembly: Assembly | undefined;

  constructor(id: string, tool: string, cameAdmitted: boolean, isDurable: boolean) {
    this.#isDurable = isDurable;
    this.id = id;
    this.tool = tool;
    this.#admitted = this.#cameAdmitted = cameAdmitted;
  }

  /** A host frame about this call. */
  frame(name: string, fields?: Record<string, unknown>): RawFrame {
    return { kind: PREFIX + name, invocationId: this.id, ...fields };
  }

  hostSaid({ kind, interactionId, chunks }: RawFrame): void {
    const name = kind.slice(PREFIX.length);
    if (name === 'admitted') this.#admitted = true;
    if (name === 'interaction_result' && interactionId === this.openForm) this.openForm = undefined;
    if (name === 'credit' && typeof chunks === 'number') this.credit += chunks;
    if (name === 'cancel' || name === 'inquire' || name === 'release') this.ended = true;
    if (name === 'release') this.released = true;
    if (name === 'inquire') this.isInquired = true;
    if (name === 'inquire' || name === 'release') this.isHeld = false;
    if (name === 'park') [this.isParking, this.isAnnounced] = [true, false];
    if (name === 'reattach') this.#takeUp(typeof interactionId === 'string' ? interactionId : undefined);
  }

  /** Its link has ended, and the provider may hold it for the next. */
  loseLink(): void {
    this.isHeld = true;
    this.isAnnounced = this.isParking = this.isInquired = false;
    this.account = undefined;
  }

  /** A new host knows no more of the call than that it is admitted, and its last form. */
  #takeUp(form: string | undefined): void {
    this.#wasStoppedUnadmitted = this.ended && !this.#admitted;
    this.#isTakenUp = this.#admitted = true;
    this.isHeld = this.ended = this.isStream = false;
    this.outcome = this.transfer = this.#assembly = undefined;
    this.credit = 0;
    this.openForm = form;
    this.forms = form === undefined ? [] : [form];
    this.withdrawn = [];
  }

  /** Throws a `Breach` if the frame is out of order. */
  providerSaid(frame: ProviderFrame): void {
    const name = frame.kind.slice(PREFIX.length);
    if (frame.kind === 'client.capability.held') this.#announce(frame);
    else if (this.account) throw new Breach(`${name} came after reconciled`, 'REC-2');
    else if (this.isHeld) throw new Breach(`${name} came for a held call, unasked`, 'HOLD-5');
    else if (frame.kind !== 'client.capability.reconciled') this.#proceed(frame, name);
    else if (this.isInquired) this.account = frame;
    else throw new Breach('reconciled came with no inquire', 'REC-2');
  }

  #announce({ durable = false }: FrameOf<'held'>): void {
    if (this.isAnnounced) throw new Breach('held came twice', 'HOLD-4');
    if (durable !== this.#isDurable)
      throw new Breach(`held must have durable: true if the call had it, and only then`, 'HOLD-4');
    this.isHeld = this.isAnnounced = true;
    // A release may have been lost with the link.
    this.isParking = this.released = false;
  }

  #proceed(frame: OwnFrame, name: string): void {
    const isReply = name === 'accepted' || name === 'rejected';
    if (this.outcome?.type === 'rejected')
      throw new Breach(`${name} came after the call was rejected`, 'CALL-1');
    // Nothing that crossed a cancel can excuse a tool that was never admitted.
    if (!this.#admitted && !isReply) {
      if (this.ended) throw new Breach(`${name} came for a call that was ended before admission`, 'END-1');
      throw new Breach(`${name} came before admission`, 'CALL-4');
    }
    if (this.outcome) throw new Breach(`${name} came after the call's ${this.outcome.type}`, 'CALL-6');
    if (this.endedWaiting && (name === 'interaction_request' || name === 'result_chunk'))
      throw new Breach(`${name} came after the call was ended, so its wait was not given up`, 'END-2');
    if (this.ended) return;
    if (frame.kind === 'client.capability.accepted' || frame.kind === 'client.capability.rejected') {
      this.#reply(frame);
    } else {
      this.#started = true;
      this.#run(frame);
    }
  }

  #reply(frame: FrameOf<'accepted' | 'rejected'>): void {
    if (frame.kind === 'client.capability.accepted') {
      if (this.#cameAdmitted)
        throw new Breach('accepted came for a call that was already admitted', 'CALL-5');
      if (this.accepted) throw new Breach('accepted came twice', 'CALL-1');
      this.accepted = true;
    } else if (this.accepted || this.#started) {
      throw new Breach('rejected came for a call that it had taken on', this.#admitted ? 'CALL-7' : 'CALL-1');
    } else {
      this.outcome = { type: 'rejected', code: frame.code, message: frame.message };
    }
  }

  #run(frame: Exclude<OwnFrame, FrameOf<'accepted' | 'rejected'>>): void {
    switch (frame.kind) {
      case 'client.capability.progress':
        this.progressed = true;
        break;
      case 'client.capability.failed':
        this.outcome = {
          type: 'failed',
          message: frame.message,
          ...(frame.outcomeUnknown && { outcomeUnknown: true }),
        };
        break;
      case 'client.capability.not_begun':
        this.#checkNotBegun(frame);
        this.outcome = { type: 'not_begun', code: frame.code, message: frame.message };
        break;
      case 'client.capability.interaction_request':
        this.#open(frame.interactionId);
        this.hasAskedSecret ||= asksSecret(frame);
        break;
      case 'client.capability.interaction_withdrawn':
        if (frame.interactionId === this.openForm) this.openForm = undefined;
        this.withdrawn.push(frame.interactionId);
        break;
      default:
        if (this.openForm) throw new Breach(`${frame.kind} came with a form open`, 'FORM-3');
        this.#deliver(frame);
    }
  }

  #checkNotBegun({ code }: FrameOf<'not_begun'>): void {
    if (this.transfer) throw new Breach('not_begun came after result_start', 'BEGUN-3');
    // Any call may be turned away for want of room.
    if (this.tool !== 'refuse' && code !== 'provider_overloaded' && !this.#wasStoppedUnadmitted)
      throw new Breach('not_begun came from a tool that does its work and refuses nothing', 'BEGUN-2');
  }

  #open(form: string): void {
    if (this.#isTakenUp && form === this.forms[0])
      throw new Breach(`it asked form "${form}" again, which the host knew`, 'HOLD-7');
    if (this.openForm) throw new Breach('a second form came while one was open', 'FORM-1');
    if (this.forms.includes(form)) throw new Breach(`two forms have the id "${form}"`, 'FORM-2');
    if (this.transfer && !this.isStream) throw new Breach('a form came amid a chunked result', 'CHUNK-2');
    this.forms.push(form);
    this.openForm = form;
  }

  #deliver(frame: FrameOf<'result' | 'result_start' | 'result_chunk' | 'result_end'>): void {
    const { transfer } = this;
    const assembly = this.#assembly;
    if (frame.kind === 'client.capability.result' || frame.kind === 'client.capability.result_start') {
      if (transfer) throw new Breach(`${frame.kind} came amid a chunked result`, 'CHUNK-2');
      if (frame.kind === 'client.capability.result') this.outcome = { type: 'result', result: frame.result };
      else this.#start(frame);
    } else if (!transfer || !assembly) {
      throw new Breach(`${frame.kind} came before result_start`, this.#isTakenUp ? 'HOLD-8' : 'CHUNK-2');
    } else if (frame.kind === 'client.capability.result_chunk') {
      if (this.isStream && this.credit-- <= 0) throw new Breach('a chunk came with no credit', 'STREAM-1');
      const next = addChunk(transfer, frame);
      const inOrder = frame.index === transfer.chunkCount && frame.data.length > 0;
      if (typeof next === 'string') throw new Breach(next, inOrder ? 'CHUNK-3' : 'CHUNK-2');
      if (next.byteLength > MOST_BYTES) throw new Breach('far more came than was asked for', 'CHUNK-1');
      this.transfer = next;
      assembly.add(frame.data);
    } else {
      const problem = checkEnd(transfer, frame);
      if (problem) throw new Breach(problem, 'CHUNK-3');
      const result = assembly.finish({ ...defaultLimits, ...tightLimits });
      if ('code' in result) throw new Breach(result.detail, 'CHUNK-1');
      this.outcome = { type: 'result', result };
    }
  }

  #start(frame: FrameOf<'result_start'>): void {
    const transfer = startTransfer(frame);
    if (typeof transfer === 'string') throw new Breach(transfer, 'CHUNK-1');
    this.transfer = transfer;
    this.isStream = frame.format === 'stream';
    this.#assembly = new Assembly(frame);
  }
}
