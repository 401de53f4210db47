// Tasks in the 2025-11-25 revision: the client asks for one, and its questions come while it waits for the result.
import { type CallToolResult, RELATED_TASK_META_KEY } from '@modelcontextprotocol/server';
import { isRecord } from '#protocol';
import { NO_TIMEOUT } from '../../sdk.js';
import { replySchema } from '../asking.js';
import { progressTo, untilAbandoned } from '../exchange.js';
import { Pulse } from '../waiting.js';
import type { Question, TaskState } from './records.js';
import { factsOf, pollMsOf, wasCancelled } from './status.js';
import { invalid, type Visit } from './visit.js';

export const LEGACY_CAPABILITIES = { tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } } };

export const relatedTo = (taskId: string) => ({ [RELATED_TASK_META_KEY]: { taskId } });

function statusOf(visit: Visit, state: TaskState) {
  const { ending } = state;
  if (!ending) return visit.questionIn(state) ? 'input_required' : 'working';
  if (wasCancelled(ending)) return 'cancelled';
  return 'error' in ending || ending.isError ? 'failed' : 'completed';
}

export const legacyTask = (visit: Visit, state = visit.state()) => ({
  ...factsOf(state),
  status: statusOf(visit, state),
  ttl: visit.records.ttlMs,
  pollInterval: pollMsOf(state, visit.serving.owner.clock.now()),
});

/** Resolves once the question is over, whoever has answered it. */
async function ask(visit: Visit, question: Question, abandoned: AbortSignal, pulse: Pulse): Promise<void> {
  const over = new AbortController();
  const signal = AbortSignal.any([abandoned, over.signal]);
  const { _meta, ...rest } = visit.paramsOf(question);
  const params = { ...rest, _meta: { ...(isRecord(_meta) && _meta), ...relatedTo(visit.taskId) } };
  const gone = visit.until((state) => visit.questionIn(state)?.id !== question.id, signal);
  const replied = visit.ctx.mcpReq.send({ method: 'elicitation/create', params }, replySchema, {
    signal,
    timeout: NO_TIMEOUT,
  });
  pulse.set('form' in question ? 'form' : 'permission');
  const reply = await Promise.race([replied, gone.then(() => undefined)]).finally(() => over.abort());
  if (reply) await visit.take(question, reply);
}

/** The task goes on if this request is given up. */
export function legacyResult(visit: Visit): Promise<CallToolResult> {
  const pulse = new Pulse(visit.serving.owner.clock, progressTo(visit.ctx));
  return untilAbandoned(visit.ctx, async (signal) => {
    for (;;) {
      const state = await visit.until((now) => {
        pulse.set(now.awaited);
        return now.ending ?? visit.questionIn(now);
      }, signal);
      if (state.ending) {
        const result = visit.resultOf(state.ending);
        return { ...result, _meta: { ...result._meta, ...relatedTo(visit.taskId) } };
      }
      const question = visit.questionIn(state);
      if (question) await ask(visit, question, signal, pulse);
    }
  }).finally(() => pulse.set());
}

/** Answers once the call has ended, so that the task can say whether its tool ran. */
export async function legacyCancel(visit: Visit) {
  const before = visit.state();
  if (before.ending) throw invalid(`This task has already ended as ${statusOf(visit, before)}.`);
  visit.records.cancel(visit.taskId);
  return legacyTask(
    visit,
    await untilAbandoned(visit.ctx, (signal) => visit.until(({ ending }) => ending, signal)),
  );
}
