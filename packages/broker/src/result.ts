import { addChunk, checkEnd, type FrameOf, startTransfer, weigh } from '#protocol';
import { finish, LET_GO, overLimit, violation } from './ending.js';
import { type Effect, START_EXECUTION_TIMER, STOP_TIMER, say, stay, type Transition } from './events.js';
import type { Draining, Flow, Incoming, Running } from './state.js';

/** A stream's bytes went to the consumer, so its result is empty. */
const resolveStream = (): Effect => ({ type: 'resolve', result: { content: [] } });

/** Whether it is the consumer, not the provider, that the call is waiting for. */
export function isWithheld(incoming: Incoming | undefined): boolean {
  return incoming?.flow?.credit === 0;
}

/** Goes back to waiting for the provider, with a fresh timer unless the provider has no credit. */
export function carryOn(
  { terms, forms }: Pick<Running, 'terms' | 'forms'>,
  incoming: Incoming | undefined,
  ...effects: Effect[]
): Transition {
  return {
    state: incoming
      ? { phase: 'chunked', terms, forms, incoming }
      : { phase: 'accepted', terms, forms, incoming },
    effects: [isWithheld(incoming) ? STOP_TIMER : START_EXECUTION_TIMER, ...effects],
  };
}

function grant({ terms }: Running, chunks: number): Effect {
  return {
    type: 'send',
    frame: { kind: 'client.capability.credit', invocationId: terms.invocationId, chunks },
  };
}

/** Tops the credit up, half a window or more at a time so that credit frames stay few. */
function topUp(state: Running, { credit, backlog }: Flow): [Flow, ...Effect[]] {
  const window = state.terms.limits.streamWindowChunks;
  const owed = window - credit - backlog;
  return owed * 2 >= window
    ? [{ credit: credit + owed, backlog }, grant(state, owed)]
    : [{ credit, backlog }];
}

export function onResult(state: Running, { result }: FrameOf<'result'>): Transition {
  const { maxResultBytes, maxMessageBytes } = state.terms.limits;
  if (state.incoming) return violation(state, 'a result came in the middle of a chunked one');
  if (maxResultBytes < maxMessageBytes && weigh(result, maxResultBytes) > maxResultBytes) {
    return overLimit(state, 'the result', 'maxResultBytes');
  }
  return finish(state, { type: 'resolve', result });
}

export function onResultStart(state: Running, start: FrameOf<'result_start'>): Transition {
  const { limits, hasChunkConsumer } = state.terms;
  const transfer = state.incoming ? 'a second result_start came' : startTransfer(start);
  if (typeof transfer === 'string') return violation(state, transfer);

  const isStream = start.format === 'stream';
  const gathers = !isStream || !hasChunkConsumer;
  if (gathers && (transfer.declared ?? 0) > limits.maxResultBytes) {
    return overLimit(state, `a result of ${transfer.declared} bytes`, 'maxResultBytes');
  }
  const gather: Effect[] = gathers ? [{ type: 'start_gathering', start }] : [];
  if (!isStream) return carryOn(state, { transfer, flow: undefined }, ...gather);
  const [flow, ...credit] = topUp(state, { credit: 0, backlog: 0 });
  return carryOn(state, { transfer, flow }, ...gather, ...credit);
}

export function onChunk(state: Running, frame: FrameOf<'result_chunk'>, spareBytes: number): Transition {
  const { incoming, terms } = state;
  const { data } = frame;
  if (!incoming) return violation(state, 'a chunk came before result_start');
  if (isWithheld(incoming)) return violation(state, 'a chunk came with no credit left');
  const transfer = addChunk(incoming.transfer, frame);
  if (typeof transfer === 'string') return violation(state, transfer);
  if (data.length > spareBytes) return overLimit(state, 'what the host is holding', 'maxBufferedBytes');

  if (incoming.flow && terms.hasChunkConsumer) {
    const flow = { credit: incoming.flow.credit - 1, backlog: incoming.flow.backlog + 1 };
    return carryOn(state, { transfer, flow }, { type: 'feed_consumer', data });
  }
  if (transfer.byteLength > terms.limits.maxResultBytes) {
    return overLimit(state, 'the stream, gathered for want of an onChunk,', 'maxResultBytes');
  }
  const [flow, ...credit] = incoming.flow
    ? topUp(state, { credit: incoming.flow.credit - 1, backlog: 0 })
    : [];
  return carryOn(state, { transfer, flow }, { type: 'gather', data }, ...credit);
}

export function onResultEnd(state: Running, end: FrameOf<'result_end'>): Transition {
  const { incoming, terms } = state;
  if (!incoming) return violation(state, 'result_end came before result_start');
  const problem = checkEnd(incoming.transfer, end);
  if (problem) return violation(state, problem);

  if (!incoming.flow || !terms.hasChunkConsumer) return finish(state, { type: 'resolve_gathered' });
  const { backlog } = incoming.flow;
  if (backlog === 0) return finish(state, resolveStream());
  return {
    state: { phase: 'draining', terms, backlog },
    effects: [STOP_TIMER, say(state, 'client.capability.release'), LET_GO],
  };
}

export function onChunkConsumed(state: Running | Draining): Transition {
  if (state.phase === 'draining') {
    if (state.backlog > 1) return stay({ ...state, backlog: state.backlog - 1 });
    return { state: { phase: 'ended', terms: state.terms }, effects: [resolveStream()] };
  }
  if (state.phase === 'accepted' || !state.incoming?.flow) return stay(state);
  const { transfer, flow: before } = state.incoming;
  const [flow, ...credit] = topUp(state, { credit: before.credit, backlog: before.backlog - 1 });
  // Only the end of a pause restarts the timer: a busy consumer must not keep a stalled provider alive.
  if (state.phase === 'chunked' && before.credit === 0) return carryOn(state, { transfer, flow }, ...credit);
  return { state: { ...state, incoming: { transfer, flow } }, effects: credit };
}
