import {
  type Answer,
  isKnownKind,
  type Limits,
  type ProviderFrame,
  providerFrameSchema,
  type RawFrame,
} from '#protocol';

// The rules of a call, written a second time from the specification and sharing no code with the broker.
// It is told only what happens to its own call, so any effect of one call on another shows as a mismatch.

export interface ModelTerms {
  readonly admittedAtOnce: boolean;
  readonly asksPermission: boolean;
  readonly hasFormHandler: boolean;
  readonly hasConsumer: boolean;
  readonly resetOnProgress: boolean;
  readonly limits: Limits;
}

/** Something that happens to a call. Forms count from 1. */
export type Input =
  | { readonly type: 'dispatch' }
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
        | 'connection_lost';
    };

/** What a call should be doing, as plain data. */
export interface Model {
  /** `checking` waits for `accepted`; `closing` for a prompt to close; `draining` for the consumer alone. */
  stage: 'undecided' | 'checking' | 'admitting' | 'running' | 'draining' | 'closing' | 'over';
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
    owedFrames: [],
    owedEffects: [],
    rearm: false,
  };
}

export const answerToken = (interactionId: unknown, answer: unknown) =>
  `interaction_result ${interactionId} ${JSON.stringify(answer)}`;

function owe(model: Model, frame: string): void {
  if (model.connected) model.owedFrames.push(frame);
}

function finish(model: Model, ending: string): void {
  if (model.stage !== 'undecided' && model.stage !== 'draining') owe(model, 'release');
  model.owedEffects.push(`settle ${ending}`);
  Object.assign(model, { stage: 'over', open: null, writing: false, result: null, ending: null });
}

function fail(model: Model, ending: string, providerIsWorking = true): void {
  if (providerIsWorking && model.stage !== 'undecided' && model.stage !== 'draining') owe(model, 'cancel');
  if (model.stage !== 'admitting' && model.open === null) {
    finish(model, ending);
    return;
  }
  model.owedEffects.push(`abort ${model.forms}`);
  Object.assign(model, { stage: 'closing', open: null, result: null, ending });
}

function interrupt(model: Model, reason: string, unadmitted = reason): void {
  fail(model, model.committed ? `outcome_unknown/maybe/${reason}` : `${unadmitted}/no`);
}

const violate = (model: Model) => fail(model, `protocol_violation/${model.committed ? 'maybe' : 'no'}`);
const exceed = (model: Model) => fail(model, 'limit_exceeded/yes');

function admit(model: Model): void {
  owe(model, 'admitted');
  Object.assign(model, { stage: 'running', committed: true, rearm: true });
}

function answer(model: Model, given: Answer): void {
  owe(model, answerToken(model.open, given));
  Object.assign(model, { open: null, writing: true, rearm: true });
}

type DataFrame = Extract<ProviderFrame, { kind: `client.capability.result${string}` }>;

function onData(model: Model, { limits, hasConsumer }: ModelTerms, frame: DataFrame, noRoom: boolean): void {
  const { result } = model;
  const isLast = frame.kind === 'client.capability.result' || frame.kind === 'client.capability.result_end';
  const isFirst =
    frame.kind === 'client.capability.result' || frame.kind === 'client.capability.result_start';
  const isFed = result?.stream === true && hasConsumer;
  Object.assign(model, { writing: false, rearm: true });
  if (model.open !== null) {
    fail(model, 'provider_failed/yes', !isLast);
  } else if (isFirst === (result !== null)) {
    violate(model);
  } else if (frame.kind === 'client.capability.result') {
    if (JSON.stringify(frame.result).length > 2 * limits.maxResultBytes) exceed(model);
    else finish(model, 'result');
  } else if (frame.kind === 'client.capability.result_start') {
    const { format, byteLength: declared = null, attachments = [] } = frame;
    const stream = format === 'stream';
    if (attachments.some(({ byteLength }) => byteLength > (declared ?? 0))) violate(model);
    else if (!(stream && hasConsumer) && (declared ?? 0) > limits.maxResultBytes) exceed(model);
    else model.result = { stream, declared, chunks: 0, bytes: 0 };
  } else if (result && frame.kind === 'client.capability.result_chunk') {
    const bytes = result.bytes + frame.data.length;
    const fits = frame.index === result.chunks && bytes > result.bytes && bytes <= (result.declared ?? bytes);
    if (!fits || (isFed && model.credit === 0)) violate(model);
    else if (noRoom || (!isFed && bytes > limits.maxResultBytes)) exceed(model);
    else {
      model.result = { ...result, chunks: result.chunks + 1, bytes };
      if (result.stream) model.credit--;
      if (isFed) model.backlog++;
    }
  } else if (result && frame.kind === 'client.capability.result_end') {
    const { chunks, bytes, declared } = result;
    if (frame.chunkCount !== chunks || frame.byteLength !== bytes || bytes !== (declared ?? bytes))
      violate(model);
    else if (model.backlog === 0) finish(model, 'result');
    else {
      owe(model, 'release');
      Object.assign(model, { stage: 'draining', result: null });
    }
  }
}

const REJECTIONS = new Set<unknown>(['invalid_arguments', 'provider_overloaded', 'unknown_tool']);
const REASONS_NOT_TO_BEGIN = new Set<unknown>([...REJECTIONS, 'capability_lost']);

function onRunningFrame(model: Model, terms: ModelTerms, frame: ProviderFrame, noRoom: boolean): void {
  switch (frame.kind) {
    case 'client.capability.accepted':
    case 'client.capability.rejected':
      violate(model);
      break;
    case 'client.capability.failed':
      fail(
        model,
        frame.outcomeUnknown ? 'outcome_unknown/maybe/connection_lost' : 'provider_failed/yes',
        false,
      );
      break;
    case 'client.capability.not_begun':
      if (model.result) violate(model);
      else
        fail(model, `${REASONS_NOT_TO_BEGIN.has(frame.code) ? frame.code : 'provider_rejected'}/no`, false);
      break;
    case 'client.capability.progress':
      model.owedEffects.push('progress');
      model.rearm ||= terms.resetOnProgress;
      break;
    case 'client.capability.interaction_request': {
      const { maxFormsPerCall, maxFormFields } = terms.limits;
      if (model.open !== null || !terms.hasFormHandler) fail(model, 'provider_failed/yes');
      else if (model.result && !model.result.stream) violate(model);
      else if (model.forms >= maxFormsPerCall || (frame.request.fields?.length ?? 0) > maxFormFields)
        exceed(model);
      else {
        Object.assign(model, { forms: model.forms + 1, open: frame.interactionId, writing: false });
        model.owedEffects.push(`open ${model.forms}`);
      }
      break;
    }
    case 'client.capability.interaction_withdrawn':
      if (frame.interactionId !== model.open) break;
      model.owedEffects.push(`abort ${model.forms}`);
      Object.assign(model, { open: null, rearm: true });
      break;
    case 'client.capability.held':
    case 'client.capability.reconciled':
      break;
    default:
      onData(model, terms, frame, noRoom);
  }
}

function onFrame(model: Model, terms: ModelTerms, raw: RawFrame, noRoom: boolean): void {
  if (!isKnownKind(raw.kind) || model.stage === 'undecided' || model.stage === 'draining') return;
  const { data: frame } = providerFrameSchema.safeParse(raw);
  const isFirst = !model.heard;
  model.heard = true;
  if (frame?.kind === 'client.capability.rejected' && isFirst) {
    fail(model, `${REJECTIONS.has(frame.code) ? frame.code : 'provider_rejected'}/no`, false);
  } else if (frame && model.stage === 'running') {
    onRunningFrame(model, terms, frame, noRoom);
  } else if (frame?.kind !== 'client.capability.accepted' || model.stage !== 'checking') {
    violate(model);
  } else if (terms.asksPermission) {
    model.stage = 'admitting';
    model.owedEffects.push('open 0');
  } else {
    admit(model);
  }
}

function whileClosing(model: Model, input: Input): void {
  const closed =
    (input.type === 'admit_ended' && model.forms === 0) ||
    (input.type === 'form_ended' && input.form === model.forms) ||
    (input.type === 'timer' && input.timer === 'withdrawal');
  if (closed) finish(model, model.ending ?? '');
}

function onTimer(model: Model, timer: Extract<Input, { type: 'timer' }>['timer']): void {
  if (timer === 'execution' || timer === 'deadline') interrupt(model, 'timed_out');
  else if (timer === 'permission' && model.stage === 'undecided') finish(model, 'denied/no');
  else if (timer !== 'withdrawal') model.owedEffects.push(`abort ${model.forms}`);
  if (timer === 'interaction') answer(model, { action: 'cancel', reason: 'timed_out' });
}

function onFormEnded(model: Model, { form, answer: given }: Extract<Input, { type: 'form_ended' }>): void {
  if (model.open === null || form !== model.forms) return;
  if (typeof given === 'object') {
    answer(model, given);
    return;
  }
  model.open = null;
  fail(model, given === 'invalid' ? 'invalid_answer/yes' : 'interaction_failed/yes');
}

/** Moves the model on, in place, and adds to what the host owes. */
export function apply(model: Model, terms: ModelTerms, input: Input): void {
  if (input.type === 'connection_lost') Object.assign(model, { connected: false, owedFrames: [] });
  if (model.stage === 'over') return;
  if (model.stage === 'closing') {
    whileClosing(model, input);
    return;
  }
  const needsProvider = model.stage !== 'draining';
  switch (input.type) {
    case 'dispatch':
      owe(model, terms.admittedAtOnce ? 'call admitted' : 'call');
      Object.assign(model, {
        stage: terms.admittedAtOnce ? 'running' : 'checking',
        committed: terms.admittedAtOnce,
        rearm: true,
      });
      break;
    case 'refused':
      finish(model, `${input.code}/no`);
      break;
    case 'frame':
      onFrame(model, terms, input.frame, input.noRoom ?? false);
      break;
    case 'admit_ended':
      if (model.stage !== 'admitting') break;
      if (input.allowed) admit(model);
      else finish(model, 'denied/no');
      break;
    case 'form_ended':
      onFormEnded(model, input);
      break;
    case 'answer_written':
      if (model.writing && input.form === model.forms) Object.assign(model, { writing: false, rearm: true });
      break;
    case 'answer_write_failed':
      if (model.writing && input.form === model.forms) interrupt(model, 'delivery_failed');
      break;
    case 'call_write_failed':
    case 'write_failed':
      if (needsProvider && (input.type === 'write_failed' || !model.heard))
        interrupt(model, 'delivery_failed', 'capability_lost');
      break;
    case 'chunk_consumed':
      if (--model.backlog === 0 && !needsProvider) finish(model, 'result');
      break;
    case 'consumer_failed':
      interrupt(model, 'delivery_failed');
      break;
    case 'timer':
      onTimer(model, input.timer);
      break;
    case 'cancel':
      interrupt(model, 'cancelled');
      break;
    case 'connection_lost':
      if (needsProvider) interrupt(model, 'connection_lost', 'capability_lost');
      break;
  }
}
