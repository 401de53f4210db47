import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { checkAnswer, describeIssues, isSecret } from '#protocol';
import {
  type Asking,
  answerIn,
  askingOf,
  consentIn,
  consentParams,
  formParams,
  replySchema,
} from '../asking.js';
import { failureOf } from '../failure.js';
import { revisionOf } from '../revision.js';
import { type Client, clientOf, type Serving } from '../serving.js';
import { resultFor } from '../translation.js';
import type { Ending, Question, TaskRecords, TaskState } from './records.js';

export const invalid = (message: string) => new ProtocolError(ProtocolErrorCode.InvalidParams, message);

/** One request about a task. Its client may be another than the one that began it, if it is the same person's. */
export class Visit {
  readonly #client: Client;
  readonly #asking: Asking;

  constructor(
    readonly serving: Serving,
    readonly ctx: ServerContext,
    readonly records: TaskRecords,
    readonly taskId: string,
  ) {
    this.#client = clientOf(serving, ctx);
    this.#asking = askingOf(this.#client, revisionOf(serving, ctx));
  }

  /** Throws if its person has no such task. */
  state(): TaskState {
    const state = this.records.get(this.taskId, this.#client.caller?.id);
    if (state) return state;
    throw invalid('There is no such task, or it has expired. If you began it, its tool may have run.');
  }

  /** The question that waits, if this client may be asked it. */
  questionIn(state: TaskState): Question | undefined {
    const { modes, whyNotAsked } = this.#asking;
    const question = modes.form ? state.question() : undefined;
    if (!question) return undefined;
    const isBarred =
      'form' in question ? question.form.fields.some(isSecret) : whyNotAsked || question.approvers;
    return isBarred ? undefined : question;
  }

  paramsOf(question: Question): Record<string, unknown> {
    return 'form' in question
      ? formParams(question.form, question.id, this.#asking)
      : consentParams(question);
  }

  /** Throws for a reply that does not fit, and the question then still waits. */
  async take(question: Question, reply: unknown): Promise<void> {
    const { records, taskId } = this;
    if (!replySchema.safeParse(reply).success)
      throw invalid('The question still waits: that is not the result of an elicitation.');
    if (!('form' in question)) {
      await records.decide(taskId, question.id, consentIn(reply, this.#asking.approver));
      return;
    }
    const checked = checkAnswer(question.form.fields, answerIn(reply, question.form));
    if ('issues' in checked) throw invalid(`The form is still open: ${describeIssues(checked.issues)}.`);
    await records.answer(taskId, question.id, checked.answer);
  }

  /** What the call itself would have returned, or thrown. */
  resultOf(ending: Ending): CallToolResult {
    if ('error' in ending) return failureOf(ending.error, ending.call ?? {}, this.#asking.whyNotAsked);
    const result = ending.result();
    if (result) return resultFor(this.serving, this.ctx, result, ending.tool);
    throw invalid('This task has expired. Its tool ran, but its result is no longer kept.');
  }

  /** Gives the first state that `isWanted` takes, and rejects if `signal` aborts first. */
  async until(isWanted: (state: TaskState) => unknown, signal: AbortSignal): Promise<TaskState> {
    let wake = () => {};
    const rouse = () => wake();
    const unwatch = this.records.watch(this.taskId, rouse);
    signal.addEventListener('abort', rouse);
    try {
      for (;;) {
        signal.throwIfAborted();
        const changed = new Promise<void>((resolve) => {
          wake = resolve;
        });
        const state = this.state();
        if (isWanted(state)) return state;
        await changed;
      }
    } finally {
      unwatch();
      signal.removeEventListener('abort', rouse);
    }
  }
}
