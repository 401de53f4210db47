// What becomes of the work that the last process left open.
import { type CallSummary, idOfRequest, phasesAfterRestart, recordOf } from '#contract';
import { cutShort, HOST_STOPPED, TURN_CUT_SHORT } from '../failures.js';
import type { AuditTable } from './audit-table.js';
import type { CallTable } from './call-table.js';
import type { DurableTable, ParkedCall } from './durable-table.js';
import { type PromptState, type PromptTable, unanswered } from './prompt-table.js';
import type { SessionTable } from './session-table.js';
import type { TurnTable } from './turn-table.js';
import type { Writer } from './writer.js';

interface Tables {
  readonly sessions: SessionTable;
  readonly calls: CallTable;
  readonly durable: DurableTable;
  readonly turns: TurnTable;
  readonly prompts: PromptTable;
  readonly audit: AuditTable;
  readonly writer: Writer;
}

/** A call that goes on, with its last form if it was admitted, and otherwise with its permission request. */
export type Survivor = ParkedCall & { readonly prompt: PromptState | undefined };

/** A call that the last process left open, and that could not go on. */
export type CutShortCall = CallSummary & {
  readonly invocationId: string | undefined;
  readonly error: NonNullable<CallSummary['error']>;
};

export function survivorsIn({ durable, prompts }: Tables): Survivor[] {
  return durable.parked().flatMap((call) => {
    const { holder, notes, invocationId } = call;
    const promptId = holder ? notes.form?.askedAs && notes.form.interactionId : invocationId;
    const prompt = promptId ? prompts.get(promptId) : undefined;
    const { decision, ending } = prompt?.resolution ?? {};
    // A request that closed unanswered cannot be raised again under its id.
    return decision && ending !== 'answered' ? [] : { ...call, prompt };
  });
}

/**
 * The writes that end all but the survivors, in the order that it would have ended. They are kept apart, since SQLite
 * makes each statement of one write pay for all those before it. A change that is missing could be an admission.
 */
export function* recovery(
  { prompts, calls, durable, sessions, turns, audit, writer }: Tables,
  survivors: readonly Survivor[],
  now: number,
  mayLackChanges: boolean,
  onCutShort: (call: CutShortCall) => void,
): Generator<() => void> {
  const positions = new Map<string, number[]>(sessions.all().map(({ id }) => [id, []]));
  for (const { summary } of survivors) positions.get(summary.sessionId)?.push(summary.position);
  const ids = new Set(
    survivors.flatMap(({ invocationId, prompt }) => [invocationId, prompt && idOfRequest(prompt.record)]),
  );
  for (const prompt of prompts.pendingBesides(ids))
    yield () => prompts.resolve(prompt.sessionId, unanswered(prompt, 'withdrawn', HOST_STOPPED));
  for (const [id, goingOn] of positions) {
    for (const { call, admitted } of calls.running(id, goingOn))
      yield () => {
        const error = recordOf(cutShort(call.tool, admitted || mayLackChanges));
        const phases = phasesAfterRestart(call);
        const ended = { ...call, state: 'failed', phases, endedAt: now, error } as const;
        const invocationId = calls.invocationIdAt(call.position);
        calls.end(ended);
        durable.forget(call);
        writer.afterCommit(() => onCutShort({ ...ended, invocationId }));
      };
    if (turns.running(id)) yield () => turns.end(id, { stopReason: 'error', error: TURN_CUT_SHORT });
  }
  for (const id of audit.unsettled())
    if (!ids.has(id)) yield () => audit.cutOff(id, { at: now, isInDoubt: mayLackChanges });
  yield () => durable.forgetUnusedDefinitions();
}
