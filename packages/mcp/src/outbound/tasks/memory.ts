import type { InteractionHandler, PermissionHandler } from 'capbroker/host';
import type { Core, GivenPermission, RecordedCall } from '#host';
import { type Answer, type CancelTimer, type Clock, joinGroup, onAbort, randomId, weigh } from '#protocol';
import { awaitedIn, follow } from '../waiting.js';
import type { BegunTask, Ending, Question, TaskCall, TaskRecords, TaskState } from './records.js';

/** Past either bound, the tasks that ended first are forgotten. The last stays, whatever its size. */
const MOST_ENDED = { tasks: 1_000, bytes: 64 * 1024 * 1024 };

interface Task {
  readonly taskId: string;
  readonly record: RecordedCall;
  readonly isListed: boolean;
  readonly startedAt: number;
  updatedAt: number;
  ending?: Ending;
  cancelTimer?: CancelTimer;
}

interface Asked<Reply> {
  readonly question: Question;
  reply(reply: Reply): void;
}

/** The tasks of a gateway that has no session server, as the host's own records of their calls. */
export class MemoryTasks implements TaskRecords {
  readonly ttlMs: number | null;
  readonly #tasks = new Map<string, Task>();
  /** The size of each that has ended, in the order that they did. */
  readonly #ended = new Map<string, number>();
  #bytes = 0;
  readonly #forms = new Map<string, Asked<Answer>>();
  readonly #consents = new Map<string, Asked<GivenPermission>>();
  readonly #watchers = new Map<string, Set<() => void>>();

  constructor(
    private readonly core: Core,
    private readonly clock: Clock,
    lifeMs: number,
  ) {
    this.ttlMs = Number.isFinite(lifeMs) ? Math.ceil(lifeMs) : null;
  }

  begin({ name, args, options, asks, isListed }: TaskCall): BegunTask {
    const taskId = randomId(16);
    const onInteraction: InteractionHandler = (form, { interactionId: id, signal }) =>
      this.#ask(this.#forms, taskId, { id, form }, signal, { action: 'cancel' });
    const onConsent: PermissionHandler = ({ invocationId: id, provider, tool, args }, { signal, reason }) =>
      this.#ask(this.#consents, taskId, { id, provider, tool, args, reason }, signal, {
        decision: 'deny',
        by: 'nobody',
      });
    const { record, outcome } = this.core.start(name, args, {
      ...options,
      ...(asks.forms && { onInteraction }),
      ...(asks.consent && { onConsent }),
    });
    const startedAt = this.clock.now();
    const task: Task = { taskId, record, isListed, startedAt, updatedAt: startedAt };
    const announce = async () => {
      this.#tasks.set(taskId, task);
      if (this.ttlMs !== null)
        task.cancelTimer = this.clock.scheduleTimeout(() => this.#forget(taskId), this.ttlMs, {
          purpose: 'idle',
        });
      follow(this.core, record, () => this.#changed(task));
      void outcome.then(
        (result) =>
          this.#end(
            task,
            { isError: result.isError === true, tool: record.target?.info, result: () => result },
            result,
          ),
        (error) => this.#end(task, { error, call: record }, error.message),
      );
    };
    return { taskId, startedAt, record, outcome, announce, over: outcome.catch(() => {}) };
  }

  get(taskId: string, person: string | undefined): TaskState | undefined {
    const task = this.#tasks.get(taskId);
    return task && task.record.caller?.id === person ? this.#stateOf(task) : undefined;
  }

  list(person: string | undefined, after: string | undefined, limit: number): TaskState[] {
    const own = [...this.#tasks.values()]
      .filter(({ record, isListed }) => isListed && record.caller?.id === person)
      .reverse();
    const from = own.findIndex(({ taskId }) => taskId === after) + 1;
    return own.slice(from, from + limit).map((task) => this.#stateOf(task));
  }

  watch(taskId: string, callback: () => void): () => void {
    return joinGroup(this.#watchers, taskId, callback);
  }

  answer(taskId: string, questionId: string, answer: Answer): void {
    const asked = this.#forms.get(taskId);
    if (asked?.question.id === questionId) asked.reply(answer);
  }

  decide(taskId: string, questionId: string, permission: GivenPermission): void {
    const asked = this.#consents.get(taskId);
    if (asked?.question.id === questionId) asked.reply(permission);
  }

  cancel(taskId: string): void {
    const task = this.#tasks.get(taskId);
    if (task) this.core.workings.calls.cancel(task.record.invocationId);
  }

  close(): void {
    for (const taskId of [...this.#tasks.keys()]) this.#forget(taskId);
  }

  #stateOf({ taskId, record, startedAt, updatedAt, ending }: Task): TaskState {
    return {
      taskId,
      startedAt,
      updatedAt,
      ending,
      progress: record.progress,
      awaited: awaitedIn(record),
      question: () => (this.#forms.get(taskId) ?? this.#consents.get(taskId))?.question,
    };
  }

  #ask<Reply>(
    table: Map<string, Asked<Reply>>,
    taskId: string,
    question: Question,
    signal: AbortSignal,
    ifWithdrawn: Reply,
  ): Promise<Reply> {
    return new Promise((resolve) => {
      if (signal.aborted) return resolve(ifWithdrawn);
      const reply = (given: Reply) => {
        unwatch();
        table.delete(taskId);
        resolve(given);
      };
      const unwatch = onAbort(signal, () => reply(ifWithdrawn));
      table.set(taskId, { question, reply });
      this.#tell(taskId);
    });
  }

  #end(task: Task, ending: Ending, kept: unknown): void {
    if (!this.#tasks.has(task.taskId)) return;
    const bytes = weigh([task.record.isFrozen && task.record.args, kept], MOST_ENDED.bytes);
    task.ending = ending;
    this.#ended.set(task.taskId, bytes);
    this.#bytes += bytes;
    for (const oldest of this.#ended.keys()) {
      const isOver = this.#ended.size > MOST_ENDED.tasks || this.#bytes > MOST_ENDED.bytes;
      if (!isOver || oldest === task.taskId) break;
      this.#forget(oldest);
    }
    this.#changed(task);
  }

  #forget(taskId: string): void {
    this.cancel(taskId);
    this.#tasks.get(taskId)?.cancelTimer?.();
    this.#tasks.delete(taskId);
    this.#bytes -= this.#ended.get(taskId) ?? 0;
    this.#ended.delete(taskId);
    this.#tell(taskId);
  }

  #changed(task: Task): void {
    task.updatedAt = this.clock.now();
    this.#tell(task.taskId);
  }

  #tell(taskId: string): void {
    for (const callback of [...(this.#watchers.get(taskId) ?? [])]) callback();
  }
}
