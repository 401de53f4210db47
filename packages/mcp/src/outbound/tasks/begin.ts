// How a call becomes a task. Until its client has been told of that, giving up the request cancels the call.
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Progress } from '#protocol';
import { progressTo, untilAbandoned } from '../exchange.js';
import { Meter } from '../progress.js';
import type { Prepared, ToolRequest } from '../tool-request.js';
import { awaitedIn, follow } from '../waiting.js';
import { legacyTask, relatedTo } from './legacy.js';
import { modernHandle } from './modern.js';
import type { BegunTask, TaskRecords, TaskState } from './records.js';
import { Visit } from './visit.js';

function begin(
  { asking, client }: ToolRequest,
  { name, args, options, onStart }: Prepared,
  records: TaskRecords,
  {
    isListed,
    signal,
    onProgress,
  }: { isListed: boolean; signal: AbortSignal; onProgress(progress: Progress): void },
): BegunTask {
  const asks = { forms: asking.modes.form, consent: asking.whyNotAsked === undefined };
  const begun = records.begin({ name, args, options: { signal, onProgress, ...options }, asks, isListed });
  onStart(begun);
  client.session.keepFor(begun.over);
  return begun;
}

/** False if it could not be recorded, in which case its call fails without running. */
const isAnnounced = (begun: BegunTask) =>
  begun.announce().then(
    () => true,
    () => false,
  );

/** Not read from the records, which may be closing: the client must still learn the id of a task that goes on. */
function firstState({ serving }: ToolRequest, { taskId, record, startedAt }: BegunTask): TaskState {
  return {
    taskId,
    startedAt,
    updatedAt: serving.owner.clock.now(),
    awaited: awaitedIn(record),
    question: () => undefined,
  };
}

/** For a 2025 client that has asked for a task. */
export function callAsTask(request: ToolRequest, records: TaskRecords): Promise<CallToolResult> {
  const { serving, ctx } = request;
  const progressToken = ctx.mcpReq._meta?.progressToken;
  const meter = new Meter();
  return untilAbandoned(ctx, (signal) =>
    request.run({ signal }, async (call) => {
      // The token lasts as long as the task, and so outlasts the request.
      const onProgress = (progress: Progress) => {
        const figures = progressToken === undefined ? undefined : meter.read(progress);
        if (!figures) return;
        const params = { progressToken, ...figures, _meta: relatedTo(begun.taskId) };
        serving.server.notification({ method: 'notifications/progress', params }).catch(() => {});
      };
      const begun = begin(request, call, records, { isListed: true, signal, onProgress });
      const { outcome } = begun.record;
      const isUnknown = outcome && 'error' in outcome && outcome.error.code === 'unknown_tool';
      if (isUnknown || !(await isAnnounced(begun))) return call.replyTo(begun);
      return {
        content: [],
        task: legacyTask(new Visit(serving, ctx, records, begun.taskId), firstState(request, begun)),
      };
    }),
  );
}

/** For a 2026 client that can take a task. It gets one only if the call must wait for a person, or for a restart. */
export function callOrTask(request: ToolRequest, records: TaskRecords): Promise<CallToolResult> {
  const { serving, ctx } = request;
  let report: ((progress: Progress) => void) | undefined = progressTo(ctx);
  return untilAbandoned(ctx, (signal) =>
    request.run({ signal }, async (call) => {
      const begun = begin(request, call, records, {
        isListed: false,
        signal,
        onProgress: (progress) => report?.(progress),
      });
      const { record } = begun;
      await new Promise<void>((resolve) =>
        follow(
          serving.core,
          record,
          () => (record.outcome || record.isParked || awaitedIn(record)) && resolve(),
        ),
      );
      if (record.outcome || !(await isAnnounced(begun))) return call.replyTo(begun);
      report = undefined;
      return modernHandle(new Visit(serving, ctx, records, begun.taskId), firstState(request, begun));
    }),
  );
}
