import type { CallTimer, Event, State } from 'capbroker/broker';
import { type Answer, isKnownKind, providerFrameSchema, type RawFrame } from '#protocol';
import { FORGERIES, forge } from '../fuzz/forgeries.js';
import type { Input, Model } from '../fuzz/model-state.js';

/** One call as the explorer holds it: the broker's state, the model's, and what a driver would have outstanding. */
export interface Node {
  readonly state: State;
  readonly model: Model;
  readonly timer: CallTimer | null;
  /** Handlers that have not ended, by form number; 0 is the `admit` hook. */
  readonly prompts: readonly number[];
  /** Answers whose writes have not finished, by form number. */
  readonly writes: readonly number[];
  /** Chunks that the consumer has been given and has not finished with. */
  readonly fed: number;
  /** Accounts of the call that are being written to disk. */
  readonly keeping: number;
}

/** Something that can happen next, as `step` hears of it and as the model does. */
export interface Move {
  readonly name: string;
  readonly event: Event;
  /** None for an event that must change nothing. */
  readonly input?: Input;
  /** Whether it is bound to happen sooner or later, with no help from the provider or the caller. */
  readonly isCertain?: boolean;
  /** What is no longer outstanding afterwards. */
  readonly after?: Partial<Pick<Node, 'timer' | 'prompts' | 'writes' | 'fed' | 'keeping'>>;
}

export const MOST_CHUNKS = 3;
export const CONNECTION_LOST = 'connection_lost';

const error = new Error('it broke');
const ACCEPT: Answer = { action: 'accept', values: { token: 'yes' } };

function frameMove(name: string, frame: RawFrame, noRoom: boolean): Move[] {
  const { data } = providerFrameSchema.safeParse(frame);
  const input: Input = { type: 'frame', frame, noRoom };
  if (data)
    return [{ name, input, event: { type: 'frame', frame: data, spareBytes: noRoom ? 0 : Infinity } }];
  return isKnownKind(frame.kind) ? [{ name, input, event: { type: 'malformed_frame', problem: name } }] : [];
}

/** Forging and parsing is most of the work, and depends on little. Every call has the same id and limits. */
const forged = new Map<string, Move[]>();

function frameMoves(node: Node): Move[] {
  const { open, forms, result } = node.model;
  const key = `${open} ${forms} ${result?.chunks} ${result?.bytes}`;
  const moves = forged.get(key) ?? forgeAll(node);
  forged.set(key, moves);
  return moves;
}

function forgeAll({ state: { terms }, model }: Node): Move[] {
  const isFull = (model.result?.chunks ?? 0) >= MOST_CHUNKS;
  return FORGERIES.filter((name) => !isFull || (name !== 'chunk' && name !== 'huge_chunk')).flatMap(
    (name) => {
      const frame = forge(name, terms.invocationId, model, terms.limits);
      return [
        ...frameMove(name, frame, false),
        ...(name === 'chunk' ? frameMove('chunk_with_no_room', frame, true) : []),
      ];
    },
  );
}

function promptMoves({ prompts, model }: Node, form: number): Move[] {
  const shared = { isCertain: true, after: { prompts: prompts.filter((other) => other !== form) } };
  if (form === 0) {
    return [
      {
        ...shared,
        name: 'admit_allowed',
        event: { type: 'admit_allowed' },
        input: { type: 'admit_ended', allowed: true },
      },
      {
        ...shared,
        name: 'admit_refused',
        event: { type: 'admit_refused', error },
        input: { type: 'admit_ended', allowed: false },
      },
    ];
  }
  const late = form === model.forms && (model.open !== null || model.stage === 'closing') ? '' : 'late_';
  return [
    {
      ...shared,
      name: `${late}answer`,
      event: { type: 'answered', form, answer: ACCEPT },
      input: { type: 'form_ended', form, answer: ACCEPT },
    },
    {
      ...shared,
      name: `${late}invalid_answer`,
      event: { type: 'answered', form, answer: 7 },
      input: { type: 'form_ended', form, answer: 'invalid' },
    },
    {
      ...shared,
      name: `${late}handler_failed`,
      event: { type: 'handler_failed', form, error },
      input: { type: 'form_ended', form, answer: 'thrown' },
    },
  ];
}

function writeMoves({ writes, model }: Node, form: number): Move[] {
  const after = { writes: writes.filter((other) => other !== form) };
  const late = form === model.forms && model.writing ? '' : 'late_';
  return (['answer_written', 'answer_write_failed'] as const).map((type) => ({
    name: late + type,
    after,
    event: { type, form, error },
    input: { type, form },
  }));
}

function timerMove({ timer: running }: Node, timer: CallTimer): Move {
  const event: Event = { type: 'timer', timer };
  if (timer !== running) return { name: `stale_${timer}_timer`, event };
  return { name: `${timer}_timer`, event, input: event, isCertain: true, after: { timer: null } };
}

function consumerMoves({ fed }: Node): Move[] {
  if (fed === 0) return [];
  return [
    {
      name: 'chunk_consumed',
      event: { type: 'chunk_consumed' },
      input: { type: 'chunk_consumed' },
      isCertain: true,
      after: { fed: fed - 1 },
    },
    {
      name: 'consumer_failed',
      event: { type: 'consumer_failed', error },
      input: { type: 'consumer_failed' },
      after: { fed: 0 },
    },
  ];
}

const ALWAYS: Move[] = [
  { name: 'cancel', event: { type: 'cancel', detail: 'cancelled' }, input: { type: 'cancel' } },
  { name: 'deadline', event: { type: 'deadline' }, input: { type: 'timer', timer: 'deadline' } },
  {
    name: CONNECTION_LOST,
    event: { type: 'connection_lost', detail: 'lost' },
    input: { type: 'connection_lost' },
  },
  {
    name: 'call_write_failed',
    event: { type: 'write_failed', kind: 'client.capability.call', error },
    input: { type: 'call_write_failed' },
  },
  {
    name: 'write_failed',
    event: { type: 'write_failed', kind: 'client.capability.admitted', error },
    input: { type: 'write_failed' },
  },
];

/** What a store, a host that stops, and a provider that comes back can do to a call. */
function durableMoves({ state: { phase }, model, keeping }: Node): Move[] {
  if (!model.canReconcile) return [];
  const move = (type: 'park' | 'abandon' | 'held' | 'kept'): Move => ({
    name: type,
    event: { type },
    input: { type },
  });
  // The broker raises `held` only for an admitted call that it still has, and for a live one only on another link.
  const canBeHeld = model.committed && phase !== 'ended' && (!model.connected || phase === 'settled');
  return [
    move('park'),
    move('abandon'),
    ...(canBeHeld ? [move('held')] : []),
    ...(keeping > 0 ? [{ ...move('kept'), isCertain: true, after: { keeping: keeping - 1 } }] : []),
  ];
}

export function movesOf(node: Node): Move[] {
  return [
    // A settled call is given only the frames of the link that it has.
    ...(node.state.phase === 'settled' && !node.model.connected ? [] : frameMoves(node)),
    ...durableMoves(node),
    ...node.prompts.flatMap((form) => promptMoves(node, form)),
    ...node.writes.flatMap((form) => writeMoves(node, form)),
    ...(['execution', 'interaction', 'withdrawal'] as const).map((timer) => timerMove(node, timer)),
    ...consumerMoves(node),
    ...ALWAYS,
  ];
}
