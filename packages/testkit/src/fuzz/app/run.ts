import { getEventListeners } from 'node:events';
import { type ServiceContext, type ToolContext, toolResult } from 'capbroker/provider';
import * as z from 'zod';
import { type Answer, NotBegunError, OutcomeUnknownError, type Progress, type ToolResult } from '#protocol';
import type { Account } from './account.js';
import { same, show } from './same.js';
import { Source } from './source.js';
import type { StepOf } from './transcript.js';

/** One form that a tool has asked for. Its `message` is unlike any other's. */
export interface Question {
  readonly message: string;
  readonly kind: StepOf<'ask'>['form'];
  readonly withdrawal: AbortController;
  /** What the tool may be told. */
  readonly answers: Answer[];
}

const URL_ASKED = 'https://example.com/sign-in';
const FORM_SCHEMA = z.object({ word: z.string(), note: z.string().nullable(), count: z.number().default(3) });

/** The names of the fields, and the url, that a person must be shown. */
export const SHOWN = {
  fields: { fields: ['word'] },
  schema: { fields: ['word', 'note', 'count'] },
  url: { fields: [], url: URL_ASKED },
  invalid: undefined,
} as const;

const noise = (length: number, seed: number) => {
  const bytes = new Uint8Array(length);
  for (let at = 0; at < length; at += 7) bytes[at] = at * 31 + seed;
  return bytes;
};

/** A running tool or method, which does as each step tells it and checks what it is told. */
export class Run {
  readonly returned: Promise<unknown>;
  readonly signal: AbortSignal;
  /** Those not yet answered, oldest first. */
  readonly questions: Question[] = [];
  readonly reports: Progress[] = [];
  readonly streamed: Uint8Array[] = [];
  source: Source | undefined;
  hasReturned = false;
  /** What the caller must get, unless it is a stream. */
  result: ToolResult | undefined;
  readonly #call: Account;
  readonly #context: ServiceContext | ToolContext;
  readonly #largeBytes: number;
  #resolve = (_value: unknown) => {};
  #asked = 0;

  constructor(call: Account, context: ServiceContext | ToolContext, largeBytes: number) {
    this.#call = call;
    this.#context = context;
    this.#largeBytes = largeBytes;
    this.signal = context.signal;
    this.returned = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  /** Whether it has more to give. */
  get isBusy(): boolean {
    return this.source ? !this.source.isSpent && !this.source.isLetGo : !this.hasReturned;
  }

  finish(what: StepOf<'return'>['what']): boolean {
    if (this.hasReturned) return false;
    const call = this.#call;
    const { tool, call: label } = call.step;
    const said = `call ${label} went wrong`;
    this.hasReturned = true;
    this.#closeQuestions();
    if (what === 'refuse') {
      call.hasRefused = true;
      call.permit('provider_overloaded', { quotes: said });
      this.#resolve(Promise.reject(new NotBegunError(said, { code: 'provider_overloaded' })));
      return true;
    }
    if (what === 'throw' || what === 'unsure') {
      call.permit(what === 'throw' ? 'provider_failed' : 'outcome_unknown/connection_lost', { quotes: said });
      this.#resolve(
        Promise.reject(what === 'throw' ? new Error(said) : new OutcomeUnknownError('timed_out', said)),
      );
      return true;
    }
    const data = noise(what === 'large' ? this.#largeBytes : 5, label);
    const report: ToolResult = { content: [{ type: 'text', text: said }], isError: true };
    const structured = (value: unknown): [unknown, ToolResult] => [
      value,
      { content: [], structuredContent: value },
    ];
    const values: Record<typeof what, [unknown, ToolResult]> = {
      text: [`é ${label}`, { content: [{ type: 'text', text: `é ${label}` }] }],
      bytes: [data, { content: [{ type: 'blob', data }] }],
      nothing: [undefined, { content: [] }],
      report: [toolResult({ ...report, isError: true }), report],
      json: structured({ label }),
      large: structured({ label, data }),
      unsendable: structured({ label, data: 1n }),
    };
    const [value, result] = values[what];
    this.result = tool === 'work' ? structured(value)[1] : result;
    // The schema of `typed` wants a label, adds a default, and drops all else.
    const fits = what === 'json' || what === 'large' || what === 'unsendable';
    if (tool === 'typed' && fits) [, this.result] = structured({ label, checked: true });
    if (tool === 'typed' && !fits && what !== 'report')
      call.permit('provider_failed', { quotes: 'output schema' });
    else if (tool !== 'typed' && what === 'unsendable')
      call.permit('provider_failed', { quotes: 'cannot be sent' });
    else call.permit('result');
    this.#resolve(value);
    return true;
  }

  progress(): boolean {
    if (!this.isBusy) return false;
    const current = this.reports.length;
    const isSloppy = current % 3 === 2;
    this.reports.push(isSloppy ? {} : { current, total: 9, message: `step ${current}` });
    this.#context.progress(isSloppy ? { current: Number.NaN, total: Infinity } : { ...this.reports.at(-1) });
    return true;
  }

  ask(kind: Question['kind']): boolean {
    const context = this.#context;
    if (this.#call.step.tool === 'work' || !('ask' in context)) return false;
    const message = `form ${++this.#asked} of call ${this.#call.step.call}`;
    const question: Question = { message, kind, withdrawal: new AbortController(), answers: [] };
    const { signal } = question.withdrawal;
    const field = { name: 'word', kind: 'string', label: 'Word' } as const;
    const form =
      kind === 'url' ? { url: URL_ASKED } : { fields: kind === 'fields' ? [field] : [field, field] };
    const isLate = !this.isBusy;
    if (isLate) question.answers.push({ action: 'cancel' });
    const asking: Promise<Answer<unknown>> =
      kind === 'schema'
        ? context.ask({ message, schema: FORM_SCHEMA }, { signal })
        : context.ask({ message, ...form }, { signal });
    const end = (problem: string | false) => {
      this.questions.splice(this.questions.indexOf(question), 1);
      if (problem) this.#call.flag('answers', `${message} ${problem}`);
      if (getEventListeners(signal, 'abort').length > 0)
        this.#call.flag('nothing-left', `${message} is over, and its signal is still watched`);
    };
    this.questions.push(question);
    asking.then(
      (answer) =>
        end(!question.answers.some((due) => same(answer, due)) && `was answered with ${show(answer)}`),
      (error) => {
        const isExcused = [signal, this.signal].some(({ aborted, reason }) => aborted && reason === error);
        end(!isExcused && !isLate && kind !== 'invalid' && `failed: ${error}`);
      },
    );
    return true;
  }

  stream(kind: StepOf<'stream'>['source']): boolean {
    if (this.hasReturned || this.#call.step.tool === 'work') return false;
    this.hasReturned = true;
    this.source = new Source(kind);
    this.#resolve(this.source.stream);
    return true;
  }

  feed(what: StepOf<'feed'>['what']): boolean {
    const { source } = this;
    if (!source || !this.isBusy) return false;
    const call = this.#call;
    if (what === 'end' || what === 'fail' || what === 'junk') {
      source.isSpent = true;
      this.#closeQuestions();
      if (what === 'end') call.permit('result');
      else
        call.permit('provider_failed', { quotes: what === 'fail' ? 'the source broke' : 'bytes or strings' });
      source.push(what === 'fail' ? new Error('the source broke') : { done: what === 'end', value: 7 });
      return true;
    }
    const bytes =
      what === 'text'
        ? Buffer.from('é!')
        : noise(what === 'large' ? this.#largeBytes : 9, this.streamed.length);
    this.streamed.push(bytes);
    source.push({ value: what === 'text' ? 'é!' : bytes });
    return true;
  }

  #closeQuestions(): void {
    for (const { answers } of this.questions) answers.push({ action: 'cancel' });
  }
}
