import type { Answer, Failure, Field, Limits, Transfer } from '#protocol';

/** What is fixed for the whole life of a call. */
export interface Terms {
  readonly invocationId: string;
  readonly hasAdmitHook: boolean;
  readonly hasFormHandler: boolean;
  readonly hasChunkConsumer: boolean;
  readonly resetTimeoutOnProgress: boolean;
  readonly limits: Limits;
  /** Whether its provider holds it when the link ends, and its outcome is stored before it is released. */
  readonly isDurable?: boolean;
  /** Whether its provider can be asked what became of it. */
  readonly canReconcile?: boolean;
}

/** Flow control of a stream, in chunks. `credit`, `backlog` and the chunks not yet credited make one window. */
export interface Flow {
  /** How many more the provider may send. */
  readonly credit: number;
  /** How many have arrived that the consumer has not finished with. */
  readonly backlog: number;
}

/** A result that has begun to arrive. Only a stream has `flow`. */
export interface Incoming {
  readonly transfer: Transfer;
  readonly flow: Flow | undefined;
}

interface Phase<Name extends string> {
  readonly phase: Name;
  readonly terms: Terms;
}

interface Admitted<Name extends string> extends Phase<Name> {
  /** How many forms the call has raised. The latest is known by this number, never by the provider's id. */
  readonly forms: number;
  readonly incoming: Incoming | undefined;
}

/** Nothing has been sent. The host is still deciding whether it will be. */
export type Judging = Phase<'judging'>;

export interface Dispatched extends Phase<'dispatched'> {
  /** Whether the `call` frame itself admitted the tool. */
  readonly admitted: boolean;
}

export type Admitting = Phase<'admitting'>;

export interface Accepted extends Admitted<'accepted'> {
  readonly incoming: undefined;
}

export interface AwaitingInteraction extends Admitted<'awaiting_interaction'> {
  readonly interactionId: string;
  readonly fields: readonly Field[];
}

export type DeliveringInteractionResult = Admitted<'delivering_interaction_result'>;

export interface Chunked extends Admitted<'chunked'> {
  readonly incoming: Incoming;
}

/** The whole stream has arrived and the provider is released; only the consumer is still working. */
export interface Draining extends Phase<'draining'> {
  readonly backlog: number;
}

/** The ending is decided, and waits for a form or a permission prompt to close. */
export interface Withdrawing extends Phase<'withdrawing'> {
  /** The form's number, or `PERMISSION_PROMPT`. */
  readonly prompt: number;
  readonly failure: Failure;
  readonly connected: boolean;
}

/** It was admitted in an earlier life of the host, and its provider has yet to say that it holds it. */
export interface Detached extends Admitted<'detached'> {
  readonly incoming: undefined;
  /** The provider's id for its last form, if that is open or has an answer. */
  readonly interactionId: string | undefined;
  /** Set while that form is open. */
  readonly fields: readonly Field[] | undefined;
  /** It may have reached the provider already, which then ignores it. */
  readonly answer: Answer | undefined;
}

/** The caller has its outcome, but the provider cannot yet be released. */
export interface Settled extends Phase<'settled'> {
  /** Whether the provider has yet to say what became of a call whose outcome was unknown. */
  readonly isInDoubt: boolean;
  /** How many accounts of it have yet to be stored. */
  readonly unkept: number;
  readonly connected: boolean;
}

/** It has no outcome here, and is left for a later life of the host. */
export type Parked = Phase<'parked'>;

export type Ended = Phase<'ended'>;

/** The tool is admitted and the provider has not finished. */
export type Running = Accepted | AwaitingInteraction | DeliveringInteractionResult | Chunked;
/** The provider still has a part to play. */
export type Live = Dispatched | Admitting | Running;
/** Where one call stands. */
export type State = Judging | Live | Detached | Draining | Withdrawing | Settled | Parked | Ended;

/** Forms count from 1, which leaves this number for the `admit` hook. */
export const PERMISSION_PROMPT = 0;

/** Whether the tool may have started. Until this is true it certainly has not. */
export function isCommitted(state: Live | Detached | Draining): boolean {
  return state.phase === 'dispatched' ? state.admitted : state.phase !== 'admitting';
}

export const hasOpenForm = (state: State): boolean =>
  state.phase === 'awaiting_interaction' || (state.phase === 'detached' && state.fields !== undefined);
