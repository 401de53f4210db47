// The model's rules for a call that is out of touch with its provider, or that has ended and is not yet released.
import { isKnownKind, type RawFrame } from '#protocol';
import { answer, type Input, lingers, type Model, owe, parse, type Stored } from './model-state.js';

export function onRestore(model: Model, { isInDoubt = false, forms, form }: Stored): void {
  Object.assign(model, { committed: true, heard: true, connected: false, inDoubt: isInDoubt });
  model.stage = isInDoubt ? 'over' : 'away';
  if (isInDoubt) return;
  model.forms = forms;
  if (form?.answer) model.stored = { askedAs: form.askedAs, answer: form.answer };
  else if (form) {
    model.open = form.askedAs;
    model.owedEffects.push(`open ${forms}`);
  }
}

export function onPark(model: Model): void {
  if (model.stage === 'draining' || (model.committed && !model.isDurable)) return;
  owe(model, model.isDurable ? 'park' : 'release');
  model.owedEffects.push(`abort ${model.forms}`);
  Object.assign(model, { stage: 'parked', open: null, writing: false, result: null, stored: null });
}

/** Its own provider says that it holds the call, on the link that the call had or on a later one. */
export function onHeld(model: Model): void {
  const { stage, stored, connected: isSameLink } = model;
  if (stage === 'parked' || (isSameLink && stage !== 'over')) return;
  if (stage === 'closing' && !model.committed) {
    // It was never admitted, so it is not taken up, and its ending owes nothing more.
    model.owedFrames.push('release');
    return;
  }
  model.connected = true;
  if (stage === 'away') {
    owe(model, `reattach ${stored?.askedAs ?? model.open}`);
    Object.assign(model, {
      stage: 'running',
      rearm: true,
      stored: null,
      open: stored?.askedAs ?? model.open,
    });
    if (stored) answer(model, stored.answer);
  } else if (model.inDoubt) owe(model, 'inquire');
  else if (stage !== 'closing' && !lingers(model)) owe(model, 'release');
}

function onAccount(model: Model, raw: RawFrame): void {
  if (!model.inDoubt || !model.connected || !isKnownKind(raw.kind)) return;
  const frame = parse(raw);
  if (frame && frame.kind !== 'client.capability.reconciled') return;
  model.inDoubt = false;
  if (!frame || frame.ran === 'maybe') return;
  model.owedEffects.push(`reconciled ${frame.ran}`);
  model.unkept += Number(model.isDurable);
}

export function whileOver(model: Model, input: Input): void {
  if (!lingers(model)) return;
  if (input.type === 'frame') onAccount(model, input.frame);
  else if (input.type === 'abandon') model.inDoubt = false;
  else if (input.type === 'kept') model.unkept--;
  if (!lingers(model)) owe(model, 'release');
}
