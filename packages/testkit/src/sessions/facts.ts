// What the people, apps and tools of a run have each done and been told. None of it is read from the store.
import type { CallRecord, FailureRecord, SessionEvent } from 'capbroker/client';
import type { AnswerInput, PermissionMode, ToolResult } from '#protocol';
import type { Fate, Register } from './register.js';
import type { SessionName, Size, StepOf } from './transcript.js';

/** One session, from its creation to its deletion. */
export interface Life {
  readonly name: SessionName;
  readonly number: number;
  /** Events up to this id belong to earlier sessions of its name. */
  firstEventAfter: number;
  readonly mode: Register<PermissionMode>;
  /** The call that each `callId` is known to belong to. */
  readonly owners: Map<string, Call>;
  /** The last that was read of each call. */
  readonly records: Map<string, CallRecord>;
  readonly turns: Map<string, TurnFacts>;
  /** The last moment at which it was being deleted. */
  doomedAt: number;
  deletions: number;
  isGone: boolean;
}

export interface Outcome {
  readonly result?: ToolResult;
  readonly error?: FailureRecord;
}

/** A tool and its arguments, however often they are sent. */
export interface Call {
  readonly plan: StepOf<'call'>;
  readonly life: Life;
  readonly turn: TurnFacts | undefined;
  readonly args: { readonly call: number; readonly text: string };
  readonly moment: number;
  readonly at: number;
  readonly caller: AbortController;
  callId: string | undefined;
  sends: number;
  isAcknowledged: boolean;
  isCancelled: boolean;
  /** A cancel of it has been acknowledged. */
  mustEnd?: boolean;
  /** Set when the host's policy is asked about it. */
  judged?: Judged;
  starts: number;
  /** Set while its tool runs. */
  act?: (act: StepOf<'tool'>['act'], size: Size) => boolean;
  /** Set in place of `act` while a stubborn tool goes on, after it was told to stop. */
  straggle?: Call['act'];
  /** The id of the event that cleared up its outcome. */
  reconciledBy?: number;
  /** What its tool came to, unless it only obeyed when it was told to stop. */
  ending?: { readonly text: string } | 'threw' | 'refused';
  /** What its only sender was told. */
  told?: Outcome;
  readonly permission: Request<Decision>;
  readonly forms: Request<AnswerInput>[];
}

/** How things stood while a call was being decided. */
export interface Judged {
  readonly invocationId: string;
  readonly edition: number;
  /** The last time, since a restart has a waiting call judged again. */
  readonly moment: number;
  readonly modes: readonly PermissionMode[];
  /** Whether a grant covered it. Both, if that was changing. */
  readonly granted: Set<boolean>;
}

export type Decision = StepOf<'decide'>['with'];

export interface Reply<Value> {
  readonly value: Value;
  /** No two replies have the same. */
  readonly approver: string;
  fate: Fate | 'sent';
  /** Whether it was turned away as too late. */
  wasLate?: boolean;
}

/** A form or a permission request. */
export interface Request<Value> {
  /** Set once anyone has been shown it. */
  id?: string;
  /** The id of the event that raised it. */
  raisedBy?: number;
  readonly replies: Reply<Value>[];
  /** Replies through the host's own handler, while that shows it. */
  handler?: (reply: Reply<Value>) => void;
  resolution?: Extract<SessionEvent, { type: 'interaction_resolved' | 'permission_resolved' }>;
  /** What the tool was given. */
  got?: AnswerInput;
}

export interface TurnFacts {
  readonly turnId: string;
  readonly prompt: string;
  readonly isStubborn: boolean;
  readonly moment: number;
  isAcknowledged: boolean;
  isCancelled: boolean;
  /** A cancel was acknowledged before it had started. */
  isForestalled: boolean;
  /** Its record has been read, and had ended. */
  isOver: boolean;
  starts: number;
  text: string;
  thought: string;
  ending?: 'end_turn' | 'error';
}

const LENGTHS: Record<Size, number> = { small: 0, medium: 3_000, large: 70_000 };

/** A text that says whose it is all the way through. */
export const textOf = (label: string, size: Size): string => label.padEnd(LENGTHS[size], ` é${label}`);

export const mayHaveCounted = ({ fate }: Reply<unknown>): boolean => fate !== 'refused';
