import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import { declaresTasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { Abortable } from '#protocol';
import { NO_TIMEOUT } from '../sdk.js';
import { consentVia, formsVia, replySchema } from './asking.js';
import type { Clients } from './clients.js';
import { type Exchange, progressTo, type Run, untilAbandoned } from './exchange.js';
import { Rounds } from './rounds.js';
import type { RequestContext, Serving, Setting } from './serving.js';
import { callAsTask, callOrTask } from './tasks/begin.js';
import { MemoryTasks } from './tasks/memory.js';
import type { TaskRecords } from './tasks/records.js';
import { isModern, serveTasks } from './tasks/requests.js';
import { ToolRequest } from './tool-request.js';
import { awaitedIn, follow, Pulse } from './waiting.js';

/** In the 2025 revision a call's elicitations are requests of ours, sent while it is open. */
function serveAtOnce(ctx: ServerContext, run: Run): Promise<CallToolResult> {
  return untilAbandoned(ctx, (signal) =>
    run({
      signal,
      onProgress: progressTo(ctx),
      elicit: (params, signal, timeout) =>
        ctx.mcpReq.send({ method: 'elicitation/create', params }, replySchema, { signal, timeout }),
    }),
  );
}

/** The calls of a gateway's clients. */
export class ToolCalls {
  readonly rounds: Rounds;
  readonly #tasks: TaskRecords;
  readonly #consentTimeoutMs: number;

  constructor({ options, owner, core }: Setting, clients: Clients) {
    const { consentTimeoutMs = 120_000 } = options;
    if (!(typeof consentTimeoutMs === 'number' && consentTimeoutMs > 0))
      throw new RangeError('consentTimeoutMs must be a positive number of milliseconds.');
    const { abandonedMs, keeper } = clients.terms;
    this.#consentTimeoutMs = Math.min(consentTimeoutMs, NO_TIMEOUT);
    this.rounds = new Rounds(owner.clock, abandonedMs);
    this.#tasks = keeper.tasks ?? new MemoryTasks(core, owner.clock, abandonedMs);
  }

  serve(serving: Serving): void {
    serveTasks(serving, this.#tasks);
    serving.server.setRequestHandler('tools/call', ({ params }, ctx) => {
      const request = new ToolRequest(serving, ctx, params);
      const run: Run = (exchange) => this.call(request, exchange);
      if (!isModern(ctx)) return params.task ? callAsTask(request, this.#tasks) : serveAtOnce(ctx, run);
      return declaresTasksExtension(ctx) && ctx.mcpReq.requestState() === undefined
        ? callOrTask(request, this.#tasks)
        : this.rounds.serve(params.name, ctx, run);
    });
  }

  close(): void {
    this.rounds.close();
    this.#tasks.close?.();
  }

  call(request: ToolRequest<RequestContext>, exchange: Exchange): Promise<CallToolResult> {
    const { core, owner } = request.serving;
    const { modes, whyNotAsked, approver } = request.asking;
    const { elicit, onProgress } = exchange;
    return request.run(exchange, ({ name, args, options, onStart, replyTo }) => {
      const started = core.start(name, args, {
        // A signal costs much to build and to watch, so a call that is still wanted is cancelled by its id.
        signal: Abortable.isAborted(exchange) ? exchange.signal : undefined,
        onProgress,
        onInteraction: modes.form ? formsVia(elicit, request.asking) : undefined,
        onConsent: whyNotAsked
          ? undefined
          : consentVia(elicit, approver, this.#consentTimeoutMs, owner.clock),
        ...options,
      });
      const { record } = started;
      const cancel = () => record.outcome || core.workings.calls.cancel(record.invocationId);
      if (Abortable.isAborted(exchange)) cancel();
      else Abortable.watch(exchange, cancel);
      onStart(started);
      if (request.ctx.mcpReq._meta?.progressToken !== undefined) {
        const pulse = new Pulse(owner.clock, onProgress);
        follow(core, record, () => pulse.set(awaitedIn(record)));
      }
      return replyTo(started);
    });
  }
}
