import type { Tool, ToolContext } from 'capbroker/provider';
import { CapabilityError, messageOf, systemClock, waitAtMost } from '#protocol';
import { isStream, watchedStream } from '../watched-stream.js';
import type { ToolRun } from './tool-run.js';
import { begin } from './truth.js';
import type { WatchedCall } from './watched-call.js';
import type { World } from './world.js';

// A user's tool may use real timers and files, so these two waits are in real time.
/** How long a tool may work between two steps before the run goes on without it. */
const WORKING_MS = 20;
/** How long a tool may take to finish once nothing stands in its way. */
const FINISHING_MS = 5_000;

/** A plain `Error` is how a tool says that it failed. These are how the language says that it is wrong. */
const BUGS = [TypeError, ReferenceError, RangeError, SyntaxError];

/** Two `TypeError`s are no fault of the tool: a failed `fetch`, and an answer that fails a refinement no form can state. */
const NOT_BUGS = /^(fetch failed$|The answer does not fit the form's schema)/;

const isBug = (error: unknown) =>
  BUGS.some((kind) => error instanceof kind) && !NOT_BUGS.test(messageOf(error));

/** One of the user's own tools, running by itself while it is watched. */
class UserRun implements ToolRun {
  readonly signal: AbortSignal;
  readonly result: unknown;
  finished = false;
  readonly #world: World;
  readonly #call: WatchedCall;
  readonly #name: string;
  #asking = 0;
  /** How much of its own code is in progress: a stream may be closing during a read, or just waiting to be read. */
  #working = 0;
  #slow = false;
  #threw = false;
  #changed = () => {};

  constructor(world: World, call: WatchedCall, tool: Tool, args: unknown, ctx: ToolContext) {
    this.#world = world;
    this.#call = call;
    this.#name = `call ${call.step.call}: ${tool.name}(${JSON.stringify(args)})`;
    this.signal = ctx.signal;
    const ask = new Proxy(ctx.ask, {
      apply: (target, self, parameters) => {
        const answer: Promise<unknown> = Reflect.apply(target, self, parameters);
        const count = (change: number) => {
          this.#asking += change;
          this.#changed();
        };
        count(1);
        void answer.catch(() => {}).then(() => count(-1));
        return answer;
      },
    });
    this.result = this.#work(() => tool.run(args, { ...ctx, ask })).then((value) => {
      if (isStream(value))
        return watchedStream(
          value,
          (task) => this.#work(task),
          () => this.#finish(),
        );
      this.#finish();
      return value;
    });
  }

  act(): boolean {
    return false;
  }

  audit(): void {
    const { outcome } = this.#call;
    // It returned, and the SDK could not accept what it returned.
    if (outcome instanceof CapabilityError && outcome.code === 'provider_failed' && !this.#threw) {
      this.#world.flag('tool-bug', `${this.#name} gave a result that was refused: ${outcome.message}`);
    }
  }

  async rest(until: 'waiting' | 'finished'): Promise<void> {
    const isBusy = () => this.#working > 0 && this.#asking === 0;
    if (!isBusy() || (until === 'waiting' && this.#slow)) return;
    const rested = new Promise<void>((resolve) => {
      this.#changed = () => isBusy() || resolve();
    });
    this.#slow = !(await waitAtMost(
      systemClock,
      rested,
      until === 'waiting' ? WORKING_MS : FINISHING_MS,
      'execution',
    ));
    if (!this.#slow || until === 'waiting') return;
    const what = this.signal.aborted ? 'after ctx.signal was aborted' : 'with nothing to wait for';
    this.#world.flag('tool-bug', `${this.#name} was still running ${FINISHING_MS / 1000} s ${what}`);
  }

  #finish(): void {
    this.finished = true;
    this.#changed();
  }

  async #work<Value>(work: () => Value | Promise<Value>): Promise<Value> {
    this.#working++;
    try {
      return await work();
    } catch (error) {
      this.#threw = true;
      this.finished = true;
      if (isBug(error))
        this.#world.flag(
          'tool-bug',
          `${this.#name} threw ${String(error).split(':')[0]}: ${messageOf(error)}`,
        );
      throw error;
    } finally {
      this.#working--;
      this.#changed();
    }
  }
}

export function watchedTools(world: World, tools: readonly Tool[], edition: string): Tool[] {
  return tools.map((tool) => ({
    ...tool,
    description: edition,
    run: (args, ctx) => begin(world, ctx, edition, (call) => new UserRun(world, call, tool, args, ctx)),
  }));
}
