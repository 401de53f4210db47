import { type FrameOf, isKnownKind, type ProviderFrame, type RawFrame } from '#protocol';
import { onHeld, onPark, onRestore, whileOver } from './model-aftermath.js';
import {
  answer,
  fail,
  finish,
  type Input,
  interrupt,
  type Model,
  type ModelTerms,
  owe,
  parse,
} from './model-state.js';

// The rules of a call, written a second time from the specification and sharing no code with the broker.
// It is told only what happens to its own call, so any effect of one call on another shows as a mismatch.

const violate = (model: Model) => fail(model, `protocol_violation/${model.committed ? 'maybe' : 'no'}`);
const exceed = (model: Model) => fail(model, 'limit_exceeded/yes');

function admit(model: Model): void {
  owe(model, 'admitted');
  Object.assign(model, { stage: 'running', committed: true, rearm: true });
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

function onRunningFrame(
  model: Model,
  terms: ModelTerms,
  frame: Exclude<ProviderFrame, FrameOf<'held' | 'reconciled'>>,
  noRoom: boolean,
): void {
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
    default:
      onData(model, terms, frame, noRoom);
  }
}

function onFrame(model: Model, terms: ModelTerms, raw: RawFrame, noRoom: boolean): void {
  if (!isKnownKind(raw.kind) || model.stage === 'undecided' || model.stage === 'draining') return;
  const frame = parse(raw);
  if (frame?.kind === 'client.capability.held' || frame?.kind === 'client.capability.reconciled') return;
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

/** No frame passes and nothing is written, but its form, its caller and its deadline go on. */
function whileAway(model: Model, input: Input): void {
  if (input.type === 'connection_lost') interrupt(model, 'host_restarted');
  else if (input.type === 'cancel') interrupt(model, 'cancelled');
  else if (input.type === 'timer') onTimer(model, input.timer);
  else if (input.type === 'form_ended') onFormEnded(model, input);
  else if (input.type === 'park') onPark(model);
}

function whileLive(model: Model, terms: ModelTerms, input: Input): void {
  const needsProvider = model.stage !== 'draining';
  switch (input.type) {
    case 'restore':
      onRestore(model, input.stored);
      break;
    case 'park':
      onPark(model);
      break;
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

/** Moves the model on, in place, and adds to what the host owes. */
export function apply(model: Model, terms: ModelTerms, input: Input): void {
  if (input.type === 'connection_lost') Object.assign(model, { connected: false, owedFrames: [] });
  if (input.type === 'dispatch' || input.type === 'restore')
    Object.assign(model, { canReconcile: terms.canReconcile, isDurable: terms.isDurable });
  if (input.type === 'held') onHeld(model);
  else if (model.stage === 'over') whileOver(model, input);
  else if (model.stage === 'closing') whileClosing(model, input);
  else if (model.stage === 'away') whileAway(model, input);
  else if (model.stage !== 'parked') whileLive(model, terms, input);
}
