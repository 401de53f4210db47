// What the model knows of a call, and the ways in which it ends one.
import { type Answer, type Limits, type ProviderFrame, providerFrameSchema, type RawFrame } from '#protocol';

export interface ModelTerms {
  readonly admittedAtOnce: boolean;
  readonly asksPermission: boolean;
  readonly hasFormHandler: boolean;
  readonly hasConsumer: boolean;
  readonly resetOnProgress: boolean;
  /** Whether its provider can be asked what became of it. */
  readonly canReconcile: boolean;
  readonly isDurable: boolean;
  readonly limits: Limits;
}

/** What a store has of a call that an earlier life of the host admitted. */
export interface Stored {
  readonly isInDoubt?: boolean;
  readonly forms: number;
  readonly form?: { readonly askedAs: string; readonly answer?: Answer };
}

/** Something that happens to a call. Forms count from 1. */
export type Input =
  | { readonly type: 'dispatch' }
  | { readonly type: 'restore'; readonly stored: Stored }
  | { readonly type: 'refused'; readonly code: string }
  /** `noRoom`: the host's buffers are full. */
  | { readonly type: 'frame'; readonly frame: RawFrame; readonly noRoom?: boolean }
  | { readonly type: 'admit_ended'; readonly allowed: boolean }
  | { readonly type: 'form_ended'; readonly form: number; readonly answer: Answer | 'invalid' | 'thrown' }
  | { readonly type: 'answer_written' | 'answer_write_failed'; readonly form: number }
  | {
      readonly type: 'timer';
      readonly timer: 'execution' | 'interaction' | 'permission' | 'withdrawal' | 'deadline';
    }
  | {
      readonly type:
        | 'call_write_failed'
        | 'write_failed'
        | 'chunk_consumed'
        | 'consumer_failed'
        | 'cancel'
        | 'connection_lost'
        | 'held'
        | 'park'
        | 'kept'
        | 'abandon';
    };

/** What a call should be doing, as plain data. */
export interface Model {
  /** `checking` waits for `accepted`; `closing` for a prompt to close; `draining` for the consumer alone; `away` for `held`. */
  stage:
    | 'undecided'
    | 'checking'
    | 'admitting'
    | 'away'
    | 'running'
    | 'draining'
    | 'closing'
    | 'parked'
    | 'over';
  canReconcile: boolean;
  isDurable: boolean;
  committed: boolean;
  /** Whether the provider has said anything that counts. */
  heard: boolean;
  connected: boolean;
  forms: number;
  /** The provider's id of the open form. */
  open: string | null;
  /** Whether the latest answer may still be being written. */
  writing: boolean;
  result: { stream: boolean; declared: number | null; chunks: number; bytes: number } | null;
  /** Chunks the provider may still send, by the credit frames seen so far. */
  credit: number;
  backlog: number;
  ending: string | null;
  /** An answer that waits for the provider to come back. */
  stored: { readonly askedAs: string; readonly answer: Answer } | null;
  /** Whether it is over, and its provider has yet to say what became of it. */
  inDoubt: boolean;
  /** How many accounts of it are not yet on disk. */
  unkept: number;
  /** Frames that the host has yet to be seen sending. */
  owedFrames: string[];
  /** What the caller's side must have seen by the end of this step. */
  owedEffects: string[];
  /** Whether this step must start the execution timer afresh, if it runs at all. */
  rearm: boolean;
}

export function newModel(): Model {
  return {
    stage: 'undecided',
    canReconcile: false,
    isDurable: false,
    committed: false,
    heard: false,
    connected: true,
    forms: 0,
    open: null,
    writing: false,
    result: null,
    credit: 0,
    backlog: 0,
    ending: null,
    stored: null,
    inDoubt: false,
    unkept: 0,
    owedFrames: [],
    owedEffects: [],
    rearm: false,
  };
}

const parsed = new WeakMap<RawFrame, ProviderFrame | undefined>();

/** Undefined if it is malformed. The explorer sends the same few frames in every state, so each is parsed once. */
export function parse(raw: RawFrame): ProviderFrame | undefined {
  if (!parsed.has(raw)) parsed.set(raw, providerFrameSchema.safeParse(raw).data);
  return parsed.get(raw);
}

export const answerToken = (interactionId: unknown, answer: unknown) =>
  `interaction_result ${interactionId} ${JSON.stringify(answer)}`;

export function owe(model: Model, frame: string): void {
  if (model.connected) model.owedFrames.push(frame);
}

/** Whether it is over, and yet its provider must not be released. */
export const lingers = ({ inDoubt, unkept }: Model): boolean => inDoubt || unkept > 0;

export function finish(model: Model, ending: string): void {
  if (model.stage !== 'undecided' && model.stage !== 'draining') {
    model.inDoubt = model.canReconcile && ending.startsWith('outcome_unknown');
    model.unkept = Number(model.isDurable);
    if (model.inDoubt) owe(model, 'inquire');
    if (!lingers(model)) owe(model, 'release');
  }
  model.owedEffects.push(`settle ${ending}`);
  Object.assign(model, {
    stage: 'over',
    open: null,
    writing: false,
    result: null,
    ending: null,
    stored: null,
  });
}

export function fail(model: Model, ending: string, providerIsWorking = true): void {
  if (providerIsWorking && model.stage !== 'undecided' && model.stage !== 'draining') owe(model, 'cancel');
  if (model.stage !== 'admitting' && model.open === null) {
    finish(model, ending);
    return;
  }
  model.owedEffects.push(`abort ${model.forms}`);
  Object.assign(model, { stage: 'closing', open: null, result: null, ending, stored: null });
}

export function interrupt(model: Model, reason: string, unadmitted = reason): void {
  fail(model, model.committed ? `outcome_unknown/maybe/${reason}` : `${unadmitted}/no`);
}

export function answer(model: Model, given: Answer): void {
  if (model.stage === 'away') {
    Object.assign(model, { open: null, stored: { askedAs: model.open, answer: given } });
    return;
  }
  owe(model, answerToken(model.open, given));
  Object.assign(model, { open: null, writing: true, rearm: true });
}
