// The ways in which a call can start, and the first transition of each.
import { dispatch, restore, type Terms } from '#broker';
import { type FormRequest, resolveLimits } from '#protocol';
import { type ModelTerms, newModel, type Stored } from '../fuzz/model-state.js';
import { type Advance, advance } from './advance.js';

export const MOST_FORMS = 2;
const limits = resolveLimits({
  maxFormsPerCall: MOST_FORMS,
  maxFormFields: 2,
  streamWindowChunks: 2,
  maxResultBytes: 200,
});

const invocationId = 'call';
const request: FormRequest = {
  message: 'stored',
  fields: [{ kind: 'string', name: 'token', label: 'token', required: false }],
};

export interface Kind extends ModelTerms {
  /** Set for a call that is restored, and not dispatched. */
  readonly stored?: Stored;
}

const PASTS: Stored[] = [
  { forms: 0 },
  { forms: 1 },
  { forms: 1, form: { askedAs: 'form1' } },
  { forms: 1, form: { askedAs: 'form1', answer: { action: 'accept', values: { token: 'stored' } } } },
  { forms: 0, isInDoubt: true },
];

export function* kindsOfCall(): Generator<Kind> {
  const plain: Kind = {
    admittedAtOnce: false,
    asksPermission: false,
    hasFormHandler: true,
    hasConsumer: true,
    resetOnProgress: false,
    canReconcile: false,
    isDurable: false,
    limits,
  };
  // A call with a consumer is never durable.
  const durable = { ...plain, canReconcile: true, isDurable: true, hasConsumer: false };
  for (const admission of [{}, { admittedAtOnce: true }, { asksPermission: true }]) {
    for (let flags = 0; flags < 8; flags++)
      yield {
        ...plain,
        ...admission,
        hasFormHandler: !(flags & 1),
        hasConsumer: !(flags & 2),
        resetOnProgress: Boolean(flags & 4),
      };
    yield { ...plain, ...admission, canReconcile: true };
    yield { ...durable, ...admission };
  }
  for (const stored of PASTS) yield { ...durable, stored };
}

export function first(kind: Kind): Advance {
  const { admittedAtOnce: admitted, isDurable, stored } = kind;
  const terms: Terms = {
    invocationId,
    limits,
    hasFormHandler: kind.hasFormHandler,
    hasAdmitHook: kind.asksPermission,
    hasChunkConsumer: kind.hasConsumer,
    resetTimeoutOnProgress: kind.resetOnProgress,
    canReconcile: kind.canReconcile,
  };
  const transition = stored
    ? restore({ ...terms, isDurable }, { ...stored, form: stored.form && { ...stored.form, request } })
    : dispatch(terms, {
        kind: 'client.capability.call',
        invocationId,
        registrationId: '1',
        offerId: '1',
        tool: 'tool',
        admitted,
        durable: isDurable,
      });
  const node = {
    state: transition.state,
    model: newModel(),
    timer: null,
    prompts: [],
    writes: [],
    fed: 0,
    keeping: 0,
  };
  return advance(
    node,
    kind,
    { input: stored ? { type: 'restore', stored } : { type: 'dispatch' } },
    transition,
  );
}
