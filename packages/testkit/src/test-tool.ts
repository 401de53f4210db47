import { type CallOptions, createHost } from 'capbroker/host';
import { connectProvider, type Tool } from 'capbroker/provider';
import {
  type AnswerInput,
  CapabilityError,
  type Form,
  type Progress,
  systemClock,
  type ToolResult,
  waitAtMost,
} from '#protocol';
import { ManualClock } from './manual-clock.js';
import { settle } from './settle.js';
import { isStream, watchedStream } from './watched-stream.js';

/** What the person says to one form. If a function throws, as a failed assertion does, so does `testTool`. */
export type ScriptedAnswer = AnswerInput | ((form: Form) => AnswerInput | Promise<AnswerInput>);

/** The arguments and answers that a tool is tested with. */
export interface TestToolOptions<Args = unknown>
  extends Pick<CallOptions, 'sessionId' | 'turnId' | 'toolCallId' | 'cwd' | 'meta'> {
  readonly args?: Args;
  /** One for each form, in order. */
  readonly answers?: readonly ScriptedAnswer[];
  /** Cancels as the caller sees this step, counting from 1. With 0, it cancels as the tool starts. */
  readonly cancelAt?: number;
  /** Bounds the whole call, so that a tool that hangs fails its test. Default: 5 s. */
  readonly deadlineMs?: number;
  /** How long the tool may go on once its call has ended. Default: 1 s. */
  readonly stopMs?: number;
}

/** What one call of a tool came to. Exactly one of `result` and `error` is set. */
export interface ToolReport {
  readonly result: ToolResult | undefined;
  readonly error: CapabilityError | undefined;
  /** Whether `run` was entered. It is observed, so it is certain even where `error.ran` is `'maybe'`. */
  readonly ran: boolean;
  /** False if the tool's code, or its stream, was still going `stopMs` after the call ended. */
  readonly stopped: boolean;
  /** What the caller saw, in order. `cancelAt` counts these. */
  readonly steps: readonly ('form' | 'progress' | 'chunk')[];
  readonly forms: readonly Form[];
  readonly progress: readonly Progress[];
  readonly chunks: readonly Uint8Array[];
}

/** What a caller passes, which is the schema's input: before its defaults and transforms. */
type ArgsOf<Given extends Tool> =
  NonNullable<Given['input']> extends { '~standard': { types?: { input: infer Args } | undefined } }
    ? Args
    : unknown;

const DEADLINE_MS = 5_000;
const STOP_MS = 1_000;

/** The same tool, telling when it starts and when the last of its code has ended. */
function watch(tool: Tool, onStart: (ended: Promise<void>) => void): Tool {
  return {
    ...tool,
    async run(args, ctx) {
      let end = () => {};
      onStart(
        new Promise((resolve) => {
          end = resolve;
        }),
      );
      try {
        const value = await tool.run(args, ctx);
        if (isStream(value)) return watchedStream(value, (task) => task(), end);
        end();
        return value;
      } catch (error) {
        end();
        throw error;
      }
    },
  };
}

/**
 * Calls one tool through the real host and provider SDK, with no socket. A call that fails is reported in
 * `error`. It rejects only when the script does not fit the tool: too few answers, too many, or a
 * `cancelAt` that never comes.
 */
export async function testTool<Given extends Tool>(
  tool: Given,
  options: TestToolOptions<ArgsOf<Given>> = {},
): Promise<ToolReport> {
  const { args, answers = [], cancelAt, deadlineMs = DEADLINE_MS, stopMs = STOP_MS, ...context } = options;
  if (cancelAt !== undefined && !(Number.isInteger(cancelAt) && cancelAt >= 0))
    throw new RangeError(`cancelAt must be a whole number from 0, not ${cancelAt}.`);
  const steps: ToolReport['steps'][number][] = [];
  const forms: Form[] = [];
  const progress: Progress[] = [];
  const chunks: Uint8Array[] = [];
  const scriptErrors: unknown[] = [];
  const cancel = new AbortController();
  let running: Promise<void> | undefined;

  function see<Item>(step: (typeof steps)[number], list: Item[], item: Item): void {
    list.push(item);
    if (steps.push(step) === cancelAt) cancel.abort();
  }

  async function onInteraction(form: Form): Promise<AnswerInput> {
    const answer = answers[forms.length];
    see('form', forms, form);
    if (cancel.signal.aborted) return { action: 'cancel' };
    try {
      if (answer) return typeof answer === 'function' ? await answer(form) : answer;
      throw new Error(
        `${tool.name} asked form ${forms.length}, "${form.message}", and no answer is left for it.`,
      );
    } catch (error) {
      scriptErrors.push(error);
      throw error;
    }
  }

  const host = createHost();
  // On a real clock, closing would wait a second time for a tool that does not stop.
  const clock = new ManualClock();
  const watched = watch(tool, (ended) => {
    running = ended;
    if (cancelAt === 0) cancel.abort();
  });
  let outcome: ToolResult | CapabilityError;
  let stopped: boolean;
  try {
    const { refused } = await connectProvider({
      host,
      name: 'test',
      tools: [watched],
      hostPathAccess: 'cwd',
      reconnect: false,
      scheduleTimeout: clock.scheduleTimeout,
    });
    if (refused[0]) throw new TypeError(`The tool "${refused[0].name}" was refused: ${refused[0].reason}`);
    outcome = await host
      .call(`test/${tool.name}`, args, {
        ...context,
        deadlineMs,
        timeoutMs: Infinity,
        signal: cancel.signal,
        onInteraction,
        onProgress: (report) => see('progress', progress, report),
        onChunk: (chunk) => see('chunk', chunks, new Uint8Array(chunk)),
      })
      .catch((error: unknown) => {
        if (error instanceof CapabilityError) return error;
        throw error;
      });
    await settle();
    stopped = !running || (await waitAtMost(systemClock, running, stopMs, 'drain'));
  } finally {
    await host.close();
  }

  if (scriptErrors.length > 0) throw scriptErrors[0];
  const [result, error] = outcome instanceof CapabilityError ? [undefined, outcome] : [outcome, undefined];
  if (!cancel.signal.aborted) {
    const ending = error ? `failed (${error.message})` : 'returned';
    if (cancelAt !== undefined)
      throw new Error(`${tool.name} ${ending} after ${steps.length} steps, so step ${cancelAt} never came.`);
    if (forms.length < answers.length)
      throw new Error(`${tool.name} ${ending} having used ${forms.length} of ${answers.length} answers.`);
  }
  return { result, error, ran: running !== undefined, stopped, steps, forms, progress, chunks };
}

/**
 * Calls a tool once to count its steps, then again for each, cancelling there. The report at index `n` is
 * that of `cancelAt: n`. Rejects if the call fails even when nothing cancels it.
 */
export async function cancelAtEveryStep<Given extends Tool>(
  tool: Given,
  options: Omit<TestToolOptions<ArgsOf<Given>>, 'cancelAt'> = {},
): Promise<ToolReport[]> {
  const { steps, error } = await testTool(tool, options);
  if (error) throw error;
  const reports: ToolReport[] = [];
  for (let cancelAt = 0; cancelAt <= steps.length; cancelAt++)
    reports.push(await testTool(tool, { ...options, cancelAt }));
  return reports;
}
