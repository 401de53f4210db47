import { getEventListeners } from 'node:events';
import type { Progress } from '#protocol';
import { Account } from './account.js';
import type { Question, Run } from './run.js';
import type { Slot, StepOf } from './transcript.js';

/** A form or a permission prompt whose handler has yet to settle. */
export interface Prompt {
  readonly signal: AbortSignal;
  readonly kind: 'interaction' | 'permission';
  readonly question: Question | undefined;
  /** Set once the host has stopped waiting for it to close. */
  isAbandoned: boolean;
  reply(how: StepOf<'reply'>['with']): void;
}

/** One call, with what its caller, its people and its tool have seen of it. */
export class AppCall extends Account {
  readonly prompts: Prompt[] = [];
  readonly reports: Progress[] = [];
  readonly chunks: Uint8Array[] = [];
  /** The processes that it may go to, or the one that it came to. */
  slots: readonly Slot[] = [];
  onArrival: ((slot: Slot) => void) | undefined;
  run: Run | undefined;
  /** As the host last announced. */
  isTimed = false;
  isPastDeadline = false;
  /** Set once the host has stopped waiting for its journal. */
  isJournalAbandoned = false;

  get openPrompt(): Prompt | undefined {
    return this.prompts.find(({ signal }) => !signal.aborted);
  }

  /** The purpose and length of each timer that it must have now. */
  get timers(): string[] {
    if (this.outcome) return [];
    const { timeoutMs, interactionTimeoutMs, permissionTimeoutMs, deadlineMs } = this.timeouts;
    const kind = this.waitsFor('policy') ? 'permission' : this.openPrompt?.kind;
    return [
      ...(this.isPastDeadline ? [] : [`deadline ${deadlineMs}`]),
      ...(this.isTimed ? [`execution ${timeoutMs}`] : []),
      ...(kind ? [`${kind} ${kind === 'permission' ? permissionTimeoutMs : interactionTimeoutMs}`] : []),
    ];
  }

  /** `isCalm` says that all that was sent to or from its provider has arrived. */
  check(isCalm: boolean): void {
    const { run, outcome, openPrompt, reports } = this;
    const isClosing =
      (this.isDoomed && this.waitsFor('journal') && !this.isJournalAbandoned) ||
      this.prompts.some(({ signal, isAbandoned }) => signal.aborted && !isAbandoned);
    this.expect('data', 'its progress', reports, run?.reports.slice(0, reports.length) ?? []);
    if (outcome) {
      if (openPrompt) this.flag('forms', 'it has ended, and a prompt of it is open');
      if (getEventListeners(this.abort.signal, 'abort').length > 0)
        this.flag('nothing-left', 'it has ended, and its signal is still watched');
    } else if (this.isDoomed && !isClosing) this.flag('calls-end', 'it should have ended by now');
    if (!isCalm) return;
    if (outcome) this.#checkRemains();
    else if (!isClosing) this.#checkUnderWay();
  }

  /** Checks a success against what the tool gave. */
  checkResult(): void {
    const { run, outcome } = this;
    if (!run || !outcome || !('result' in outcome)) return;
    this.expect('data', 'its progress', this.reports, run.reports);
    if (!run.source) this.expect('data', 'its result', outcome.result, run.result);
    else if (this.has('consumer')) this.#checkChunks(run);
    else {
      const content = [{ type: 'blob', data: Buffer.concat(run.streamed) }];
      this.expect('data', 'its gathered stream', outcome.result, { content });
    }
  }

  #checkChunks({ streamed }: Run): void {
    if (!Buffer.concat(this.chunks).equals(Buffer.concat(streamed)))
      this.flag('data', 'its consumer has not been given what its tool streamed');
  }

  #checkRemains(): void {
    const { run } = this;
    if (!run) return;
    if (run.isBusy && !run.signal.aborted)
      this.flag('nothing-left', 'it has ended, and its tool was not told');
    if (run.source && !run.source.isLetGo)
      this.flag('nothing-left', 'it has ended, and its stream was not closed');
    if (run.questions.length > 0)
      this.flag('nothing-left', 'it has ended, and its tool still waits for an answer');
  }

  #checkUnderWay(): void {
    const { run, openPrompt } = this;
    if (this.gates.length === 0 && !openPrompt && !this.isWaiting && !run?.isBusy)
      this.flag('calls-end', 'it has not ended, and has nothing to wait for');
    if (!run) return;
    if (run.signal.aborted) this.flag('true-account', 'its tool was told to stop, and the call goes on');
    this.expect('forms', 'its open form', openPrompt?.question?.message, run.questions[0]?.message);
    this.expect('data', 'its progress', this.reports, run.reports);
    if (this.has('consumer') && !openPrompt && !this.waitsFor('consumer')) this.#checkChunks(run);
  }
}
