// The plain words that state-machine.md has for the broker's phases and the explorer's events.

/** What each phase means, in the order of the page. */
export const PHASES: Readonly<Record<string, string>> = {
  dispatched: `The call has been sent, and the provider has not replied. A call that was admitted as it was sent, as a
\`readOnly\` one can be, behaves here as other calls do in \`accepted\`. That is why many events have two rows.`,
  admitting: `The provider has accepted the arguments, and the tool has not begun. The host waits for permission, or for
the admission to be written to disk.`,
  accepted: 'The call is admitted, and the tool is running.',
  awaiting_interaction: 'A form is open. `timeoutMs` does not run while the person decides.',
  delivering_interaction_result: "The form's answer is being sent to the provider.",
  chunked: 'A large result or a stream is arriving in chunks.',
  draining: "The whole stream has arrived, and the caller's `onChunk` is still working through it.",
  withdrawing: `The call is going to fail, but a form or a permission prompt is still open. The host has aborted the
handler's \`signal\`, and waits for the handler to settle, for \`limits.withdrawalMs\` at most.`,
  settled: `The caller has its outcome, but the provider is not yet released. A call passes through this phase in two
cases: its outcome is unknown and its provider can still say what became of it, or it is durable and its outcome is not
yet on disk. The other tables leave this step out, and say only how the call ends.`,
  detached: `The host has restarted, and has restored an admitted durable call from its store. The provider has yet to say
that it still has the call. An open form can be answered meanwhile. A restored call whose outcome was already unknown
starts in \`settled\` instead.`,
  parked: `The host is stopping, and leaves the call with no outcome, for its next start to take up. Nothing more happens
to the call in this process.`,
};

/** Each phrase, with the explorer's names for the events that it stands for. */
const EVENTS: Readonly<Record<string, readonly string[]>> = {
  'the provider accepts the arguments': ['accepted'],
  'the provider refuses the arguments': ['rejected_arguments'],
  'the provider declines the call': ['rejected'],
  'admission is allowed': ['admit_allowed'],
  'admission is refused': ['admit_refused'],
  'the tool reports progress': ['progress', 'odd_progress'],
  'the tool returns a result': ['result'],
  'the tool fails': ['failed'],
  'the tool says that its outcome is unknown': ['failed_unknown'],
  'the tool says that it did nothing': ['not_begun'],
  'the tool says that it could not reach its service': ['not_begun_lost'],
  'the tool asks a form': ['form', 'form_with_old_id'],
  'the tool asks a form with too many fields': ['huge_form'],
  'the tool withdraws its form': ['withdrawal'],
  'the tool withdraws a form that is not open': ['stray_withdrawal'],
  'the form is answered': ['answer'],
  'the form gets an invalid answer': ['invalid_answer'],
  "the form's handler throws": ['handler_failed'],
  'the answer has been sent': ['answer_written'],
  'a large result begins': ['start'],
  'a stream begins': ['stream'],
  'a chunk arrives': ['chunk'],
  'the provider ends its chunks': ['end'],
  'a result is over `maxResultBytes`': ['huge_result', 'huge_start'],
  'a chunk is over `maxResultBytes`': ['huge_chunk'],
  'a chunk arrives when `maxBufferedBytes` is used up': ['chunk_with_no_room'],
  'a chunk is empty or out of order': ['empty_chunk', 'skipped_chunk'],
  "a result's stated size or count is wrong": ['overfull_start', 'miscounted_end', 'mismeasured_end'],
  '`onChunk` finishes with a chunk': ['chunk_consumed'],
  '`onChunk` throws': ['consumer_failed'],
  'a frame is malformed, or is one that only a host sends': [
    'malformed',
    'malformed_reconciled',
    'host_frame',
  ],
  'the caller cancels': ['cancel'],
  '`timeoutMs` runs out': ['execution_timer'],
  '`deadlineMs` runs out': ['deadline'],
  '`interactionTimeoutMs` runs out': ['interaction_timer'],
  '`withdrawalMs` runs out': ['withdrawal_timer'],
  'the provider is lost for good': ['connection_lost'],
  'a write to the provider fails': ['call_write_failed', 'write_failed', 'answer_write_failed'],
  'the host stops, and keeps the call for its next start': ['park'],
  'the provider comes back, and still has the call': ['held'],
  'the provider says whether the tool ran': ['reconciled_yes', 'reconciled_no'],
  'the provider says that it does not know whether the tool ran': ['reconciled_maybe'],
  'the host gives up waiting for the provider': ['abandon'],
  'the outcome reaches the disk': ['kept'],
};

/** The phrases for these events, each once. Throws for an event that has none. */
export function phrasesOf(events: readonly string[]): string[] {
  const known = Object.values(EVENTS).flat();
  const wordless = events.find((event) => !known.includes(event));
  if (wordless) throw new Error(`Add a phrase for the event "${wordless}" to docs/state-words.ts.`);
  return Object.entries(EVENTS).flatMap(([phrase, names]) =>
    names.some((name) => events.includes(name)) ? phrase : [],
  );
}
