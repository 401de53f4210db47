import { type AnswerName, labelOf, type Order, type Step } from './transcript.js';

/** A call as the host's own frames have left it. Nothing in it depends on the provider's timing. */
export interface CallModel {
  readonly order: Order;
  readonly admitted: boolean;
  readonly answers: readonly AnswerName[];
  readonly answeredWithdrawn: boolean;
  readonly credit: number;
  readonly drained: boolean;
  readonly ended: 'cancel' | 'release' | undefined;
}

export type Model = ReadonlyMap<number, CallModel>;

/** Where a call comes to rest once the provider has sent all that it owes. */
export type Phase = 'waiting' | 'running' | 'asking' | 'sending' | 'over' | 'cancelled' | 'released';

export const isRefused = ({ tool }: Order) => tool === 'unfit' || tool === 'unknown';

/** The fixture tool that the provider must have. */
export const toolFor = ({ tool }: Order) => (tool === 'unfit' ? 'count' : tool === 'unknown' ? 'echo' : tool);

/** Which of the call's forms, from 1, is the next to be answered. */
export const nextForm = ({ order, answers }: CallModel) =>
  answers.length + (order.tool === 'withdraw' ? 2 : 1);

export function phaseOf({ order, admitted, answers, drained, ended }: CallModel): Phase {
  if (ended) return ended === 'cancel' ? 'cancelled' : 'released';
  if (isRefused(order)) return 'over';
  if (!admitted) return 'waiting';
  if (order.tool === 'wait') return 'running';
  if (order.tool === 'stream') return drained ? 'over' : 'sending';
  const forms = 'forms' in order ? order.forms : order.tool === 'withdraw' ? 1 : 0;
  return answers.length < forms ? 'asking' : 'over';
}

function advanceCall(call: CallModel, step: Step): CallModel | false {
  const phase = phaseOf(call);
  switch (step.do) {
    case 'admit':
      return phase === 'waiting' && { ...call, admitted: true };
    case 'answer':
      return phase === 'asking' && { ...call, answers: [...call.answers, step.with] };
    case 'answer_withdrawn': {
      const isDue = phase === 'asking' && call.order.tool === 'withdraw' && !call.answeredWithdrawn;
      return isDue && { ...call, answeredWithdrawn: true };
    }
    case 'credit':
      return phase === 'sending' && { ...call, credit: call.credit + step.chunks };
    case 'drain':
      return phase === 'sending' && { ...call, drained: true };
    case 'cancel':
      return !call.ended && { ...call, ended: 'cancel' };
    case 'overtake':
      return ['waiting', 'asking', 'sending'].includes(phase) && { ...call, ended: 'cancel' };
    case 'release':
      return phase !== 'released' && { ...call, ended: 'release' };
    case 'novelty':
      return phase !== 'released' && call;
    default:
      return step.do === 'check' && call;
  }
}

function begin(order: Order): CallModel {
  const admitted = order.tool === 'echo' && order.admitted;
  return {
    order,
    admitted,
    answers: [],
    answeredWithdrawn: false,
    credit: 0,
    drained: false,
    ended: undefined,
  };
}

/** The model after a step, or undefined if a host may not take that step now. */
export function advance(model: Model, step: Step): Model | undefined {
  const label = labelOf(step);
  if (label === undefined) return model;
  const call = model.get(label);
  const next = call ? advanceCall(call, step) : step.do === 'call' && begin(step);
  return next ? new Map(model).set(label, next) : undefined;
}

/** The steps that would not be skipped. */
export function possibleSteps(steps: readonly Step[]): Step[] {
  let model: Model = new Map();
  return steps.filter((step) => {
    const next = advance(model, step);
    model = next ?? model;
    return next !== undefined;
  });
}
