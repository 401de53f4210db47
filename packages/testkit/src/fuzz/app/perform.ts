import { Dice } from '../dice.js';
import { TIMEOUT_MS } from './account.js';
import type { App } from './app.js';
import type { AppCall } from './call.js';
import { deny } from './desk.js';
import { hostGuest } from './guest.js';
import { meetImpostor } from './impostor.js';
import { intrude } from './intruder.js';
import { misuse } from './misuse.js';
import type { Process } from './process.js';
import type { Step, StepOf } from './transcript.js';

function expire({ clock }: App, call: AppCall, purpose: StepOf<'expire'>['timer']): boolean {
  const timer = clock.pending(purpose).find(({ ms }) => Object.values(call.timeouts).includes(ms));
  if (!timer || !call.has('own_timeouts')) return false;
  if (purpose === 'interaction')
    call.openPrompt?.question?.answers.push({ action: 'cancel', reason: 'timed_out' });
  else if (purpose !== 'permission')
    call.interrupt('timed_out', { quotes: purpose === 'deadline' ? 'deadlineMs' : 'timeoutMs' });
  else
    deny(call, { by: 'timeout', reason: call.openPrompt && 'timed_out' }, { quotes: 'permissionTimeoutMs' });
  call.isPastDeadline ||= purpose === 'deadline';
  clock.fire(timer);
  return true;
}

function tick(app: App, purpose: StepOf<'tick'>['timer']): boolean {
  const timers = app.clock.pending(purpose);
  if (timers.length === 0) return false;
  if (purpose === 'drain') app.expectCancels();
  for (const call of app.unfinished) {
    if (purpose === 'withdrawal') {
      for (const prompt of call.prompts) prompt.isAbandoned = prompt.signal.aborted;
      call.isJournalAbandoned = call.isDoomed;
    }
    if (purpose !== 'resume_grace' || !call.isWaiting) continue;
    const isHasty = call.timeouts.timeoutMs < TIMEOUT_MS.grace;
    call.doom(isHasty ? 'timed_out' : 'capability_lost', { quotes: isHasty ? 'timeoutMs' : 'resumeGraceMs' });
  }
  if (purpose === 'resume_grace')
    for (const process of Object.values(app.processes)) process.mayBeLost ||= process.listed?.link !== 'up';
  for (const timer of timers) if (app.clock.pending(purpose).includes(timer)) app.clock.fire(timer);
  return true;
}

function onCall(
  app: App,
  call: AppCall,
  step: Exclude<Extract<Step, { call: number }>, { do: 'call' }>,
): boolean {
  const { run } = call;
  switch (step.do) {
    case 'release': {
      const gate = call.gates.shift();
      gate?.release(step.ok);
      return gate !== undefined;
    }
    case 'reply': {
      const prompt = call.openPrompt ?? call.prompts[0];
      prompt?.reply(step.with);
      return prompt !== undefined;
    }
    case 'cancel':
      app.cancel(call, step.by);
      return true;
    case 'expire':
      return expire(app, call, step.timer);
    case 'return':
      return run?.finish(step.what) ?? false;
    case 'progress':
      return run?.progress() ?? false;
    case 'ask':
      return run?.ask(step.form) ?? false;
    case 'withdraw': {
      const question = run?.questions.at(step.newest ? -1 : 0);
      question?.withdrawal.abort();
      return question !== undefined;
    }
    case 'stream':
      return run?.stream(step.source) ?? false;
    case 'feed':
      return run?.feed(step.what) ?? false;
  }
}

function onProcess(process: Process, step: Extract<Step, { slot: string }>): boolean {
  switch (step.do) {
    case 'hold':
    case 'flow':
      if (process.isHeld === (step.do === 'hold')) return false;
      process.isHeld = !process.isHeld;
      return true;
    case 'cut':
      return process.cut();
    case 'stop':
      return process.stop(step.clean);
    case 'start':
      return process.start(step.how);
    case 'republish':
      return process.republish();
    case 'remove':
      return process.remove();
  }
}

function letGo({ routes: { pinned } }: App): boolean {
  if (!pinned || pinned.isReleased) return false;
  pinned.isReleased = true;
  pinned.snapshot.release();
  pinned.snapshot[Symbol.dispose]();
  return true;
}

/** Takes one step. False if it is not possible now, and then nothing has happened. */
export function perform(app: App, step: Step): boolean | Promise<void> {
  if (step.do === 'call') {
    if (app.calls.has(step.call)) return false;
    app.call(step);
    return true;
  }
  if ('slot' in step) return onProcess(app.processes[step.slot], step);
  if ('call' in step) {
    const call = app.calls.get(step.call);
    return call !== undefined && onCall(app, call, step);
  }
  switch (step.do) {
    case 'tick':
      return tick(app, step.timer);
    case 'let_go':
      return letGo(app);
    case 'stop_waiting':
      return app.waiters.abortOldest();
    case 'revoke':
      return app.books.revoke();
    case 'intrude': {
      const { listed, linkId } = app.processes.pool1;
      const needsPool = step.how === 'taken_name' || step.how === 'stolen_link';
      const isOpen = !app.isClosing && app.traps.size === 0 && (!needsPool || (listed && linkId));
      return Boolean(isOpen) && intrude(app, step.how, linkId);
    }
    case 'misuse':
      return !app.isClosing && misuse(app, step.seed);
    case 'impostor':
      return meetImpostor(app, new Dice(step.seed));
    case 'guest':
      return hostGuest(app, new Dice(step.seed));
    case 'trap':
      app.traps.set(step.at, step.does);
      break;
    case 'snapshot':
      letGo(app);
      app.routes.pin(step.session);
      break;
    case 'wait':
      app.waiters.add(step);
      break;
    case 'swap_ledger':
      app.books.swapLedger();
      break;
    case 'close':
      app.close(step);
  }
  return true;
}
