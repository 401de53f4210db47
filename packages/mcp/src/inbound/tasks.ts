// A task is a call that the server answers later. To our caller it is a call like any other.
import {
  type CallToolRequestParams,
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  specTypeSchemas,
} from '@modelcontextprotocol/client';
import * as z from 'zod';
import { backoffMs, onAbort, pause, systemClock } from '#protocol';
import { explain } from './explain.js';
import { answerInputs } from './inputs.js';
import type { Lane } from './pool/lane.js';
import { marked } from './reading/own-error.js';
import { mendToolResult } from './reading/tool-result.js';
import type { RelayedCall } from './relayed-call.js';
import { request, type Send } from './request.js';

const FASTEST_POLL_MS = 100;
const USUAL_POLL_MS = 1_000;
const SLOWEST_POLL_MS = 30_000;
const MOST_FAILED_POLLS = 5;
/** How long a server has to answer a request about a task. */
const ANSWER_MS = 10_000;

/** Either revision's. */
const taskSchema = z.looseObject({
  taskId: z.string(),
  status: z.string(),
  statusMessage: z.string().optional().catch(undefined),
  pollInterval: z.number().optional().catch(undefined),
  pollIntervalMs: z.number().optional().catch(undefined),
});
type Task = Pick<
  z.output<typeof taskSchema>,
  'taskId' | 'status' | 'statusMessage' | 'pollInterval' | 'pollIntervalMs'
>;

const anything = z.looseObject({});
const isOver = ({ status }: Task) => ['completed', 'failed', 'cancelled'].includes(status);
const failure = (message: string) => new ProtocolError(ProtocolErrorCode.InternalError, message);
const stopped = ({ status, statusMessage }: Task) =>
  failure(`its task ended as ${status}${statusMessage ? `: ${statusMessage}` : ''}`);

async function resultOf(value: unknown): Promise<CallToolResult> {
  const checked = await specTypeSchemas.CallToolResult['~standard'].validate(value);
  if (checked.issues) throw failure('its task ended with something that is not a tool result');
  return checked.value;
}

/** The task goes on through an outage, and asking after it does no harm. Undefined once `signal` has aborted. */
async function poll<Polled>(
  lane: Lane,
  call: RelayedCall,
  get: Send<Polled>,
  signal: AbortSignal,
): Promise<Polled | undefined> {
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      return await request(lane, call, (options) => get({ ...options, timeout: ANSWER_MS }), signal);
    } catch (cause) {
      const isFinal = cause instanceof ProtocolError || lane.loss || !lane.connection.client.transport;
      // Not a `ProtocolError`, which would say that the tool had failed.
      if (!signal.aborted && (isFinal || failures === MOST_FAILED_POLLS))
        throw new Error(`it could not say how its task stands: ${explain(cause)}`);
      await pause(
        systemClock,
        backoffMs(failures, USUAL_POLL_MS, SLOWEST_POLL_MS, Math.random()),
        'request',
        signal,
      );
    }
  }
  return undefined;
}

/** Yields the task as it changes, and reports its status as progress. A task whose call ends first is cancelled. */
async function* follow<Polled extends Task>(
  lane: Lane,
  call: RelayedCall,
  created: Task,
  get: Send<Polled>,
  signal: AbortSignal,
): AsyncGenerator<Polled> {
  const { taskId } = created;
  let last: Task | undefined;
  call.taskId = taskId;
  try {
    for (let task = await poll(lane, call, get, signal); task; task = await poll(lane, call, get, signal)) {
      const { statusMessage: message, pollInterval = USUAL_POLL_MS, pollIntervalMs = pollInterval } = task;
      if (message && message !== last?.statusMessage) call.ctx.progress({ message });
      last = task;
      yield task;
      await pause(
        systemClock,
        Math.min(SLOWEST_POLL_MS, Math.max(FASTEST_POLL_MS, pollIntervalMs)),
        'request',
        signal,
      );
    }
  } finally {
    // With only `signal` aborted, its result has come another way.
    if (!isOver(last ?? created) && (call.ctx.signal.aborted || !signal.aborted))
      lane.connection.client
        .request({ method: 'tasks/cancel', params: { taskId } }, anything, { timeout: ANSWER_MS })
        .catch(() => {});
  }
}

/** In the 2026 revision a poll brings the task's questions, and at last its result. */
export async function finishTask(lane: Lane, call: RelayedCall, created: Task): Promise<CallToolResult> {
  const { tasks } = lane.fittings;
  const { taskId } = created;
  const answered = new Set<string>();
  for await (const task of follow(
    lane,
    call,
    created,
    (options) => tasks.get(taskId, options),
    call.ctx.signal,
  )) {
    if (task.status === 'completed') return resultOf(mendToolResult(task.result, true));
    if (task.status === 'failed') {
      const { code, message, data } = marked(task.error);
      throw new ProtocolError(code, message, data);
    }
    if (task.status === 'cancelled') throw stopped(task);
    const wanted = Object.entries(task.status === 'input_required' ? task.inputRequests : {}).filter(
      ([key]) => !answered.has(key),
    );
    if (wanted.length === 0) continue;
    const answers = await answerInputs(lane, call, wanted);
    await request(lane, call, (options) => tasks.update(taskId, answers, options));
    for (const [key] of wanted) answered.add(key);
  }
  throw call.ctx.signal.reason;
}

/** A cancel waits for the reply that names the task, since only by that name can it be stopped. */
async function create(lane: Lane, call: RelayedCall, params: CallToolRequestParams) {
  const impatience = new AbortController();
  let cancelTimer = () => {};
  const unwatch = onAbort(call.ctx.signal, () => {
    cancelTimer = systemClock.scheduleTimeout(() => impatience.abort(), ANSWER_MS, { purpose: 'request' });
  });
  const send: Send<Record<string, unknown>> = (options) =>
    lane.connection.client.request(
      { method: 'tools/call', params: { ...params, task: {} } },
      anything,
      options,
    );
  return request(lane, call, send, impatience.signal).finally(() => {
    unwatch();
    cancelTimer();
  });
}

/** In the 2025 revision the caller asks for a task. Its questions come while a request for its result is open. */
export async function runAsTask(
  lane: Lane,
  call: RelayedCall,
  params: CallToolRequestParams,
): Promise<CallToolResult> {
  const { client } = lane.connection;
  const reply = await create(lane, call, params);
  if (reply.task === undefined) return resultOf(reply);
  const created = taskSchema.safeParse(reply.task).data;
  if (!created) throw failure('its reply names no task');
  const about = { taskId: created.taskId };
  const get: Send<Task> = (options) =>
    client.request({ method: 'tasks/get', params: about }, taskSchema, options);
  const done = new AbortController();
  const signal = AbortSignal.any([call.ctx.signal, done.signal]);
  const fetchResult = () =>
    request(
      lane,
      call,
      (options) => client.request({ method: 'tasks/result', params: about }, anything, options),
      signal,
    ).then(resultOf);
  let early: CallToolResult | undefined;
  let isOpen = false;
  try {
    for await (const task of follow(lane, call, created, get, signal)) {
      if (task.status === 'completed')
        return early ?? (await fetchResult().catch((error) => early ?? Promise.reject(error)));
      if (task.status === 'failed')
        return await fetchResult().catch(
          (error) => early ?? Promise.reject(task.statusMessage ? stopped(task) : error),
        );
      if (task.status === 'cancelled') throw stopped(task);
      if (task.status !== 'input_required' || isOpen) continue;
      isOpen = true;
      const keep = (result: CallToolResult) => {
        early = result;
        done.abort();
      };
      fetchResult().then(keep, () => {
        isOpen = false;
      });
    }
    if (early) return early;
    throw call.ctx.signal.reason;
  } finally {
    done.abort();
  }
}
