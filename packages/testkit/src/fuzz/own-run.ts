import type { Tool, ToolContext } from 'capbroker/provider';
import { isRecord, messageOf, NotBegunError } from '#protocol';
import { isStream, watchedStream } from '../watched-stream.js';
import type { Job, OwnWork } from './own-work.js';

/** A plain `Error` is how a tool says that it failed. These are how the language says that it is wrong. */
const BUGS = [TypeError, ReferenceError, RangeError, SyntaxError];

/** Two `TypeError`s are no fault of the tool: a failed `fetch`, and an answer that fails a refinement no form can state. */
const NOT_BUGS = /^(fetch failed$|The answer does not fit the form's schema)/;

/** A stream that has given this many pieces may never end, and is cancelled. */
export const MOST_READS = 100;
const DEEPEST_CAUSE = 8;

/** As node:assert, chai and Vitest name theirs, and as Jest marks its own. Wrapping one does not excuse it. */
function isAssertion(error: unknown, depth = 0): boolean {
  if (!isRecord(error) || depth > DEEPEST_CAUSE) return false;
  const inner = [error.cause, ...(error instanceof AggregateError ? error.errors : [])];
  return (
    error.name === 'AssertionError' ||
    'matcherResult' in error ||
    inner.some((one) => isAssertion(one, depth + 1))
  );
}

const isBug = (error: unknown) =>
  isAssertion(error) || (BUGS.some((kind) => error instanceof kind) && !NOT_BUGS.test(messageOf(error)));

export const describeThrow = (error: unknown): string =>
  `threw ${error instanceof Error ? `${error.name}: ` : ''}${messageOf(error)}`;

/** One of the user's own tools, running by itself while it is watched. */
export class OwnRun implements Job {
  readonly invariant = 'tool-bug';
  readonly name: string;
  readonly signal: AbortSignal;
  readonly result: unknown;
  finished = false;
  threw = false;
  hasRefused = false;
  /** How many times its stream has been read. */
  reads = 0;
  #asking = 0;
  #hasReturned = false;
  /** How much of its own code is in progress: a stream may be closing during a read, or just waiting to be read. */
  #working = 0;

  constructor(
    which: string,
    readonly tool: Tool,
    args: unknown,
    ctx: ToolContext,
    private readonly work: OwnWork,
    private readonly onBug: (message: string, kind: string) => void,
  ) {
    this.name = `${which}: ${tool.name}(${JSON.stringify(args)})`;
    this.signal = ctx.signal;
    const ask = new Proxy(ctx.ask, {
      apply: (target, self, parameters) => {
        const answer: Promise<unknown> = Reflect.apply(target, self, parameters);
        const count = (change: number) => {
          this.#asking += change;
          work.changed();
        };
        count(1);
        void answer.catch(() => {}).then(() => count(-1));
        return answer;
      },
    });
    work.add(this);
    this.result = this.#watch(() => tool.run(args, { ...ctx, ask })).then((value) => {
      this.#hasReturned = true;
      if (isStream(value))
        return watchedStream(
          value,
          (task) => {
            this.reads++;
            return this.#watch(task);
          },
          () => this.#finish(),
        );
      this.#finish();
      return value;
    });
  }

  get isBusy(): boolean {
    return this.#working > 0 && this.#asking === 0;
  }

  describeHang(seconds: number): string {
    const what = this.signal.aborted ? 'after ctx.signal was aborted' : 'with nothing to wait for';
    return `${this.name} was still running ${seconds} s ${what}`;
  }

  #finish(): void {
    this.finished = true;
    this.work.changed();
  }

  async #watch<Value>(task: () => Value | Promise<Value>): Promise<Value> {
    this.#working++;
    try {
      return await task();
    } catch (error) {
      this.threw = true;
      this.hasRefused = error instanceof NotBegunError && !this.#hasReturned;
      this.finished = true;
      if (isBug(error)) this.onBug(`${this.name} ${describeThrow(error)}`, `throw in ${this.tool.name}`);
      throw error;
    } finally {
      this.#working--;
      this.work.changed();
    }
  }
}
