import type { Tool, ToolContext } from 'capbroker/provider';
import { CapabilityError, NotBegunError, type ToolResult } from '#protocol';
import type { ToolRun } from './tool-run.js';
import type { StepOf } from './transcript.js';
import { begin } from './truth.js';
import type { WatchedCall } from './watched-call.js';
import type { World } from './world.js';

const FIELDS = [{ kind: 'string', name: 'token', label: 'Token' }] as const;
const THROWN = 'the tool broke';

function bytesIn({ content: [block] }: ToolResult): number[] {
  if (block?.type === 'text') return [...new TextEncoder().encode(block.text)];
  return block?.type === 'blob' ? [...block.data] : [];
}

/** A tool that does nothing until a step tells it to. */
class Puppet implements ToolRun {
  readonly signal: AbortSignal;
  readonly result: Promise<unknown>;
  finished = false;
  hasRefused = false;
  readonly #world: World;
  readonly #call: WatchedCall;
  readonly #ctx: ToolContext;
  readonly #asks: AbortController[] = [];
  readonly #given: number[] = [];
  #asked = 0;
  #streaming = false;
  #audited = false;
  /** Settles what the SDK is waiting for: the return value at first, then each read of the stream. */
  #waiter:
    | {
        resolve(value: Uint8Array | string | AsyncIterable<unknown> | undefined): void;
        reject(error: Error): void;
      }
    | undefined;

  constructor(world: World, call: WatchedCall, ctx: ToolContext) {
    this.#world = world;
    this.#call = call;
    this.#ctx = ctx;
    this.signal = ctx.signal;
    this.result = this.#next();
    if (!call.has('stubborn')) ctx.signal.addEventListener('abort', () => this.act('throw'));
  }

  get isAsking(): boolean {
    return this.#asks.length > 0;
  }

  act(act: StepOf<'tool'>['act']): boolean {
    if (this.finished) return false;
    if (act === 'ask') {
      this.#ask();
    } else if (act === 'progress') {
      this.#ctx.progress({ current: 1 });
    } else if (act === 'withdraw') {
      const ask = this.#asks.shift();
      ask?.abort('withdrawn by the fuzzer');
      return ask !== undefined;
    } else {
      return this.#give(act);
    }
    return true;
  }

  returned(result: ToolResult): boolean {
    return this.finished && !this.#streaming && String(bytesIn(result)) === String(this.#given);
  }

  audit(): void {
    const { outcome, streamed, step } = this.#call;
    if (this.#audited || !outcome) return;
    this.#audited = true;
    const failed = outcome instanceof CapabilityError;
    const got = failed ? streamed : [...streamed, ...bytesIn(outcome)];
    if (String(got) !== String(failed ? this.#given.slice(0, got.length) : this.#given)) {
      this.#world.flag(
        'data',
        `call ${step.call}: the caller got [${got}], but the tool gave [${this.#given}]`,
      );
    }
    if (failed && outcome.code === 'provider_failed' && !outcome.message.includes(THROWN)) {
      this.#world.flag('frames', `call ${step.call}: an honest provider got "${outcome}"`);
    }
  }

  #next(): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#waiter = { resolve, reject };
    });
  }

  #bytes(length: number): Uint8Array {
    const bytes = Uint8Array.from(
      { length },
      (_, at) => (((this.#call.step.call + this.#given.length + at) % 97) + 32) & 0x7f,
    );
    this.#given.push(...bytes);
    return bytes;
  }

  #give(act: 'return' | 'return_large' | 'throw' | 'refuse' | 'stream' | 'yield'): boolean {
    const waiter = this.#waiter;
    // Beside a user's tools the limits are the real ones, and chunks that large would only slow the run.
    const chunkBytes = Math.min(this.#world.limits.chunkBytes, 256);
    const endsStream = act === 'return' || act === 'throw' || act === 'refuse';
    if (!waiter || (act === 'yield' ? !this.#streaming : this.#streaming && !endsStream)) return false;
    this.#waiter = undefined;
    this.finished = act !== 'stream' && act !== 'yield';
    this.hasRefused = act === 'refuse' && !this.#streaming;
    if (act === 'throw') waiter.reject(new Error(THROWN));
    else if (act === 'refuse') waiter.reject(new NotBegunError(THROWN));
    else if (act === 'stream') waiter.resolve(this.#stream());
    else if (act === 'yield') waiter.resolve(this.#bytes(chunkBytes + 1));
    else if (act === 'return_large') waiter.resolve(this.#bytes(2 * chunkBytes + 1));
    else waiter.resolve(this.#streaming ? undefined : new TextDecoder().decode(this.#bytes(2)));
    return true;
  }

  #stream(): AsyncIterable<unknown> {
    this.#streaming = true;
    const iterator: AsyncIterator<unknown> = {
      next: () =>
        this.#next().then((value) => (value === undefined ? { done: true, value } : { done: false, value })),
      return: async () => {
        this.act('return');
        this.finished = true;
        return { done: true, value: undefined };
      },
    };
    return { [Symbol.asyncIterator]: () => iterator };
  }

  #ask(): void {
    const message = `call ${this.#call.step.call} ask ${++this.#asked}`;
    const withdrawal = new AbortController();
    const forget = () => {
      if (this.#asks.includes(withdrawal)) this.#asks.splice(this.#asks.indexOf(withdrawal), 1);
    };
    this.#asks.push(withdrawal);
    this.#ctx.ask({ message, fields: FIELDS }, { signal: withdrawal.signal }).then((answer) => {
      forget();
      if (answer.action !== 'accept' || String(answer.values.token).startsWith(`${message} as`)) return;
      this.#world.flag('answers', `${message} got the answer to ${answer.values.token}`);
    }, forget);
  }
}

/** `look` is read-only and `act` is not. */
export function puppetTools(world: World, edition: string): Tool[] {
  const run: Tool['run'] = (_args, ctx) => begin(world, ctx, edition, (call) => new Puppet(world, call, ctx));
  return [
    { name: 'look', description: edition, readOnly: true, run },
    { name: 'act', description: edition, run },
  ];
}
