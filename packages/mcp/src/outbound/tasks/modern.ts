// The tasks extension of the 2026 revision: a poll brings the task's question, and at last its result.
import { ProtocolError } from '@modelcontextprotocol/server';
import { TASKS_EXTENSION_ID } from '@modelcontextprotocol/server/ext/tasks';
import { inputRequestOf } from '../asking.js';
import type { TaskState } from './records.js';
import { factsOf, pollMsOf, wasCancelled } from './status.js';
import { invalid, type Visit } from './visit.js';

export const MODERN_CAPABILITIES = { extensions: { [TASKS_EXTENSION_ID]: {} } };

const COMPLETE = { resultType: 'complete' } as const;

const basicsOf = (visit: Visit, state: TaskState) => ({
  ...factsOf(state),
  ttlMs: visit.records.ttlMs,
  pollIntervalMs: pollMsOf(state, visit.serving.owner.clock.now()),
});

/** What `tools/call` returns in place of a result. */
export const modernHandle = (visit: Visit, state: TaskState) => ({
  resultType: 'task',
  content: [],
  ...basicsOf(visit, state),
  status: 'working',
});

function standingOf(visit: Visit, state: TaskState) {
  const { ending } = state;
  if (!ending) {
    const question = visit.questionIn(state);
    if (!question) return { status: 'working' };
    return {
      status: 'input_required',
      inputRequests: { [question.id]: inputRequestOf(visit.paramsOf(question)) },
    };
  }
  if (wasCancelled(ending)) return { status: 'cancelled' };
  try {
    return { status: 'completed', result: { ...COMPLETE, ...visit.resultOf(ending) } };
  } catch (error) {
    if (!('error' in ending && error instanceof ProtocolError)) throw error;
    return { status: 'failed', error: { code: error.code, message: error.message, data: error.data } };
  }
}

export function modernTask(visit: Visit) {
  const state = visit.state();
  return { ...COMPLETE, ...basicsOf(visit, state), ...standingOf(visit, state) };
}

/** An answer to a question that no longer waits is ignored, as the extension asks. */
export async function modernUpdate(visit: Visit) {
  const question = visit.questionIn(visit.state());
  const { inputResponses } = visit.ctx.mcpReq;
  if (!inputResponses) throw invalid('tasks/update needs inputResponses.');
  if (question && Object.hasOwn(inputResponses, question.id))
    await visit.take(question, inputResponses[question.id]);
  return COMPLETE;
}

export function modernCancel(visit: Visit) {
  if (!visit.state().ending) visit.records.cancel(visit.taskId);
  return COMPLETE;
}
