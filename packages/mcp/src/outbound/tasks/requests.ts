import {
  MissingRequiredClientCapabilityError,
  ProtocolError,
  ProtocolErrorCode,
  type Result,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { declaresTasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import * as z from 'zod';
import { callerOf } from '../caller.js';
import type { Serving } from '../serving.js';
import { LEGACY_CAPABILITIES, legacyCancel, legacyResult, legacyTask } from './legacy.js';
import { MODERN_CAPABILITIES, modernCancel, modernTask, modernUpdate } from './modern.js';
import type { TaskRecords } from './records.js';
import { invalid, Visit } from './visit.js';

const PAGE = 100;

const ofTask = { params: z.object({ taskId: z.string() }) };
const ofPage = { params: z.object({ cursor: z.string().optional() }) };

type Handler = (visit: Visit) => Result | Promise<Result>;

/** A method that a revision lacks has no handler for it. */
const HANDLERS: Record<string, { readonly legacy?: Handler; readonly modern?: Handler }> = {
  'tasks/get': { legacy: (visit) => legacyTask(visit), modern: modernTask },
  'tasks/result': { legacy: legacyResult },
  'tasks/update': { modern: modernUpdate },
  'tasks/cancel': { legacy: legacyCancel, modern: modernCancel },
};

export const isModern = ({ mcpReq }: ServerContext): boolean => mcpReq.envelope !== undefined;

/** Answers what clients ask about their tasks. */
export function serveTasks(serving: Serving, records: TaskRecords): void {
  const { server, era } = serving;
  server.registerCapabilities(era === 'modern' ? MODERN_CAPABILITIES : LEGACY_CAPABILITIES);
  for (const [method, { legacy, modern }] of Object.entries(HANDLERS))
    server.setRequestHandler(method, ofTask, ({ taskId }, ctx) => {
      const handle = isModern(ctx) ? modern : legacy;
      if (!handle) throw new ProtocolError(ProtocolErrorCode.MethodNotFound, 'Method not found');
      if (isModern(ctx) && !declaresTasksExtension(ctx))
        throw new MissingRequiredClientCapabilityError({ requiredCapabilities: MODERN_CAPABILITIES });
      return handle(new Visit(serving, ctx, records, taskId));
    });
  server.setRequestHandler('tasks/list', ofPage, ({ cursor }, ctx) => {
    const person = callerOf(ctx)?.id;
    if (cursor !== undefined && !records.get(cursor, person))
      throw invalid('This cursor is unknown, or has expired. List the tasks from the start.');
    const found = records.list(person, cursor, PAGE + 1);
    const tasks = found
      .slice(0, PAGE)
      .map((state) => legacyTask(new Visit(serving, ctx, records, state.taskId), state));
    return { tasks, nextCursor: found.length > PAGE ? tasks.at(-1)?.taskId : undefined };
  });
}
