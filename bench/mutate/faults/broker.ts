import { faultsIn } from '../fault.js';

export const brokerFaults = [
  ...faultsIn('broker/src/admission.ts', {
    'timer-runs-during-permission': ["[STOP_TIMER, { type: 'run_admit' }]", "[{ type: 'run_admit' }]"],
    'permission-skipped': ['!state.terms.hasAdmitHook', 'true'],
  }),
  ...faultsIn('broker/src/judging.ts', {
    'undecided-call-outlives-link': ["case 'connection_lost':", "case 'nothing':"],
    'undecided-call-is-released': ["{ type: 'reject', failure }, false)", "{ type: 'reject', failure })"],
  }),
  ...faultsIn('broker/src/interaction.ts', {
    'timer-not-paused': ["{ type: 'start_timer', timer: 'interaction' },", ''],
    'timer-not-rearmed': ['...first, START_EXECUTION_TIMER,', "...first, { type: 'stop_timer' },"],
    'second-form-allowed': ["state.phase === 'awaiting_interaction'", 'false'],
    'one-form-too-many': ['forms > terms.limits.maxFormsPerCall', 'forms > terms.limits.maxFormsPerCall + 1'],
    'invalid-answer-delivered': ['checkAnswer(state.fields, given)', '{ answer: given }'],
    'expired-form-left-open': ["'timed_out' }, abort)", "'timed_out' })"],
  }),
  ...faultsIn('broker/src/ending.ts', {
    'release-before-withdrawal': ["state.phase !== 'awaiting_interaction' &&", ''],
    'cancel-after-release': ['[...cancel, ...ending.effects]', '[...ending.effects, ...cancel]'],
    'withdrawal-unbounded': ["{ type: 'start_timer', timer: 'withdrawal' }", 'STOP_TIMER'],
  }),
  ...faultsIn('broker/src/state.ts', {
    'read-only-call-said-not-run': ['? state.admitted :', '? false :'],
  }),
  ...faultsIn('broker/src/step.ts', {
    'stale-write-advances-next-form': [
      "case 'answer_written':",
      "case 'answer_written': if (phase === 'awaiting_interaction') return onAnswerWritten(state);",
    ],
    'stale-write-ends-next-delivery': [
      "case 'answer_written':",
      "case 'answer_written': if (phase === 'delivering_interaction_result') return onAnswerWritten(state);",
    ],
    'late-answer-fills-next-form': ['&& state.forms === event.form\n        ? onAnswered', '? onAnswered'],
    'any-prompt-ends-withdrawal': ['state.prompt === event.form', 'true'],
    'stray-withdrawal-closes-form': ['&& state.interactionId === frame.interactionId', ''],
    'progress-starts-paused-timer': [
      'resetTimeoutOnProgress && executionTimerRuns(state)',
      'resetTimeoutOnProgress',
    ],
    'release-to-lost-connection': ['{ ...state, connected: false }', 'state'],
  }),
  ...faultsIn('broker/src/result.ts', {
    'timer-runs-without-credit': ['isWithheld(incoming) ? STOP_TIMER :', ''],
    'chunk-without-credit-taken': ['if (isWithheld(incoming))', 'if (false)'],
    'credit-ignores-backlog': ['window - credit - backlog', 'window - credit'],
    'stream-resolves-before-consumer': ['if (backlog === 0)', 'if (true)'],
  }),
  ...faultsIn('broker/src/broker.ts', {
    'foreign-frame-accepted': ['call?.options.registration.connectionId !== connectionId', '!call'],
    'malformed-frame-ignored': ['isKnownKind(frame.kind)', 'false'],
    'connection-release-does-not-wait': ['return done;', 'return Promise.resolve();'],
    'registration-idle-too-soon': ['if (left > 0)', 'if (left > 1)'],
  }),
  ...faultsIn('broker/src/invocation.ts', {
    'old-timer-left-running': ['cancel?.();', ''],
    'deadline-timer-leaks': ['this.#cancelDeadline?.();', ''],
    'ended-call-remembered': ['.forget(this)', ''],
    'sink-kept-after-end': ['this.#sink?.discard();', ''],
  }),
  ...faultsIn('broker/src/result-sink.ts', {
    'chunks-fed-in-parallel': ["if (this.#state === 'idle')", ''],
    'chunks-fed-after-end': ["this.#state = 'discarded';", ''],
  }),
];
