/** What is checked above the host. This file imports nothing, so naming these loads no store. */
export const sessionInvariants = {
  kept: 'A session, call, turn, answer, setting or grant that was acknowledged is never lost or changed.',
  'one-answer':
    'A request takes one valid answer and ends once, and its tool gets the answer that was acknowledged.',
  consent:
    'Nothing runs without a yes, a setting that allows it, or a live grant for that scope and definition.',
  audit: "The audit trail has one true entry for each decision, with its call's own arguments and outcome.",
  events:
    'Event ids only rise, all readers agree, and the events add up to the snapshot, the inbox and the records.',
  turns: 'A turn runs at most once and alone, ends with its calls, and its record has what it said.',
  retention: '`retain` and the limits of a log drop what is past their bounds, and nothing else.',
  survives:
    'While its provider lives, no stop or crash of a durable host ends a background call, least of all as `maybe`.',
  reconciled: 'An unknown outcome is cleared up once its provider knows it: truly, once, and for good.',
  refusals: 'A request is refused, and an error is logged, only for a reason that holds.',
} as const;
