export { dispatch } from './admission.js';
export { InvocationBroker } from './broker.js';
export type { CallTimer, Effect, Event, Transition } from './events.js';
export type {
  Binding,
  BrokerOptions,
  CallContext,
  CallPhase,
  FrameSender,
  InvokeOptions,
  InvokeServiceOptions,
  Outcome,
  Reconciliation,
  RegistrationRef,
  Timeouts,
} from './options.js';
export type { State, Terms } from './state.js';
export { step } from './step.js';
