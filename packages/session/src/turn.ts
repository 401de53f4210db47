import { type CallRecord, type PromptBlock, recordOf, type SessionInfo, stopReasonSchema } from '#contract';
import type { Secrets } from '#host';
import { type Caller, errorFor, randomId, type ToolResult, waitAtMost, whenAborted } from '#protocol';
import { commandTurns } from './command-turns.js';
import type { Context } from './context.js';
import type { PastTurn, Turn } from './options.js';
import type { StoredCall } from './store/call-table.js';
import type { Lane } from './store/lane.js';
import type { ChunkType, Ending } from './store/turn-table.js';
import { loaded } from './store/values/deferred.js';

export interface TurnPlan {
  readonly session: SessionInfo;
  readonly turnId: string;
  readonly caller: Caller;
  readonly content: readonly PromptBlock[];
  readonly signal: AbortSignal;
}

const asText = (content: readonly PromptBlock[]) =>
  content
    .map((block) =>
      block.type === 'text'
        ? block.text
        : `<resource uri=${JSON.stringify(block.resource.uri)}>\n${block.resource.text}\n</resource>`,
    )
    .join('\n');

const whole = ({ args, result, reconciled, ...call }: StoredCall): CallRecord => ({
  ...call,
  args: loaded(args),
  result: loaded(result),
  ...(reconciled && { reconciled: { ...reconciled, result: loaded(reconciled.result) } }),
});

function historyOf(sessionId: string, turnId: string, { store, limits }: Context): PastTurn[] {
  return store.turns
    .latest(sessionId, limits.maxHistoryTurns + 1)
    .filter((past) => past.turnId !== turnId)
    .map(({ turnId: pastId, content, text, stopReason = 'error' }) => {
      const blocks = loaded(content);
      return {
        prompt: asText(blocks),
        content: blocks,
        text: loaded(text),
        stopReason,
        calls: store.calls.ofTurn(sessionId, pastId).map(whole),
        notes: store.turns.notesOf(sessionId, pastId).map(loaded),
      };
    });
}

/** Runs `runTurn` once. When this resolves, the turn's calls have ended and it can emit nothing more. */
export async function performTurn(plan: TurnPlan, lane: Lane, context: Context): Promise<Ending> {
  const { session, turnId, caller, content, signal } = plan;
  const { id: sessionId, cwd } = session;
  const { host, core, store, clock, limits, options, log } = context;
  if (signal.aborted) return { stopReason: 'cancelled' };
  const pinned = core.pinTools(sessionId);
  const running = new Map<string, Promise<unknown>>();
  /** Of the calls that are running, and of those that had secrets. */
  const records = new Set<{ readonly secrets: Secrets | undefined }>();
  let history: PastTurn[] | undefined;
  let over = false;

  const emit = (type: ChunkType) => (text: string) => {
    if (typeof text !== 'string') throw new TypeError('A turn can emit only strings.');
    if (over || text === '') return;
    void lane.recordWith(
      ['text', text],
      (kept) => store.turns.addChunk(sessionId, turnId, type, kept),
      ({ message }) => log('error', `${text.length} characters of a turn were not stored. ${message}`),
    );
  };
  const call: Turn['call'] = async (tool, args = {}, { onStart, ...options } = {}): Promise<ToolResult> => {
    if (over || signal.aborted) throw errorFor(tool, { code: 'cancelled', detail: 'its turn has ended' });
    const callId = randomId(8);
    onStart?.(callId);
    const ids = { turnId, toolCallId: callId, cwd, caller };
    const { record, outcome } = pinned.start(
      tool,
      args,
      { ...options, ...ids },
      { callId, background: false },
    );
    running.set(record.invocationId, outcome);
    records.add(record);
    const result = await outcome.finally(() => {
      running.delete(record.invocationId);
      if (!record.secrets) records.delete(record);
    });
    // What a turn is given goes on to a model, and into what the turn says.
    return record.secrets?.result(result) ?? result;
  };
  const turn: Turn = {
    sessionId,
    turnId,
    caller,
    cwd,
    model: session.config.model,
    prompt: asText(content),
    content,
    get history() {
      history ??= historyOf(sessionId, turnId, context);
      return history;
    },
    tools: pinned.tools,
    signal,
    emitText: emit('message_chunk'),
    emitThought: emit('thought_chunk'),
    remember: (note) =>
      emit('note')([...records].reduce((text, { secrets }) => secrets?.text(text) ?? text, note)),
    call(...given) {
      const result = call(...given);
      // One that the turn did not wait for is cancelled at its end, which must not crash the process.
      result.catch(() => {});
      return result;
    },
  };

  const aborted = whenAborted(signal);
  const work = (async () => (options.runTurn ?? commandTurns)(turn))().then(
    (returned): Ending => ({ stopReason: stopReasonSchema.catch('end_turn').parse(returned) }),
    (error): Ending => ({ stopReason: 'error', error: recordOf(error, 'turn_failed') }),
  );
  const ending = await Promise.race([aborted, work]);
  over = true;
  for (const invocationId of running.keys()) host.cancel(invocationId);
  await waitAtMost(clock, Promise.allSettled([work, ...running.values()]), limits.turnStopMs, 'withdrawal');
  pinned.release();
  return ending ?? { stopReason: 'cancelled' };
}
