import type { Limits, RawFrame } from '#protocol';
import type { Model } from './model-state.js';

/** What a forger knows of the call it aims at, so that some of what it sends is in order. */
type Knowledge = Pick<Model, 'open' | 'forms' | 'result'>;

const PAYLOAD = new TextEncoder().encode('{"content":[] }');
const THIRD = PAYLOAD.length / 3;

const field = (name: string) => ({ kind: 'string', name, label: name });
const form = (fields: unknown[]) => ({ message: 'forged', fields });

function chunk({ result }: Knowledge) {
  const index = result?.chunks ?? 0;
  const at = (index % 3) * THIRD;
  return { kind: 'result_chunk', index, data: PAYLOAD.subarray(at, at + THIRD) };
}

const end = ({ result }: Knowledge) => ({
  kind: 'result_end',
  chunkCount: result?.chunks ?? 0,
  byteLength: result?.bytes ?? 0,
});

/** Every frame that a provider with no regard for the rules can send about a call. */
const forgeries = {
  accepted: () => ({ kind: 'accepted' }),
  rejected: () => ({ kind: 'rejected', message: 'no' }),
  rejected_arguments: () => ({ kind: 'rejected', code: 'invalid_arguments', message: 'no' }),
  failed: () => ({ kind: 'failed', message: 'broke' }),
  failed_unknown: () => ({ kind: 'failed', message: 'lost track', outcomeUnknown: true }),
  not_begun: () => ({ kind: 'not_begun', message: 'no' }),
  not_begun_lost: () => ({ kind: 'not_begun', code: 'capability_lost', message: 'gone' }),
  progress: () => ({ kind: 'progress', current: 1 }),
  odd_progress: () => ({ kind: 'progress', current: 'half', total: null }),
  form: ({ forms }) => ({
    kind: 'interaction_request',
    interactionId: `form${forms + 1}`,
    request: form([field('token')]),
  }),
  form_with_old_id: () => ({
    kind: 'interaction_request',
    interactionId: 'form1',
    request: form([field('token')]),
  }),
  huge_form: (_, { maxFormFields }) => ({
    kind: 'interaction_request',
    interactionId: 'huge',
    request: form(Array.from({ length: maxFormFields + 1 }, (_, at) => field(`field${at}`))),
  }),
  withdrawal: ({ open, forms }) => ({ kind: 'interaction_withdrawn', interactionId: open ?? `form${forms}` }),
  stray_withdrawal: () => ({ kind: 'interaction_withdrawn', interactionId: 'stray' }),
  result: () => ({ kind: 'result', result: { content: [] } }),
  huge_result: (_, { maxResultBytes }) => ({
    kind: 'result',
    result: { content: [{ type: 'text', text: 'x'.repeat(Math.min(3 * maxResultBytes, 1024)) }] },
  }),
  start: () => ({ kind: 'result_start', format: 'json', byteLength: PAYLOAD.length }),
  huge_start: (_, { maxResultBytes }) => ({
    kind: 'result_start',
    format: 'json',
    byteLength: maxResultBytes + 1,
  }),
  overfull_start: () => ({
    kind: 'result_start',
    format: 'json',
    byteLength: 1,
    attachments: [{ block: 0, byteLength: 2 }],
  }),
  stream: () => ({ kind: 'result_start', format: 'stream' }),
  chunk,
  skipped_chunk: (known) => ({ ...chunk(known), index: chunk(known).index + 1 }),
  empty_chunk: (known) => ({ ...chunk(known), data: new Uint8Array(0) }),
  huge_chunk: (known, { maxResultBytes }) => ({
    ...chunk(known),
    data: new Uint8Array(Math.min(maxResultBytes + 1, 1024)),
  }),
  end,
  miscounted_end: (known) => ({ ...end(known), chunkCount: end(known).chunkCount + 1 }),
  mismeasured_end: (known) => ({ ...end(known), byteLength: end(known).byteLength + 1 }),
  claim: () => ({ kind: 'held' }),
  reconciled_yes: () => ({ kind: 'reconciled', ran: 'yes', result: { content: [] } }),
  reconciled_no: () => ({ kind: 'reconciled', ran: 'no', message: 'no' }),
  reconciled_maybe: () => ({ kind: 'reconciled', ran: 'maybe' }),
  malformed_reconciled: () => ({ kind: 'reconciled', ran: 'perhaps' }),
  malformed: () => ({ kind: 'result', result: 'done' }),
  host_frame: () => ({ kind: 'admitted' }),
  future_frame: () => ({ kind: 'something_new' }),
} satisfies Record<string, (known: Knowledge, limits: Limits) => RawFrame>;

export type Forgery = keyof typeof forgeries;

const isForgery = (name: string): name is Forgery => Object.hasOwn(forgeries, name);
export const FORGERIES = Object.keys(forgeries).filter(isForgery);

export function forge(name: Forgery, invocationId: string, known: Knowledge, limits: Limits): RawFrame {
  const make: (known: Knowledge, limits: Limits) => RawFrame = forgeries[name];
  const frame = make(known, limits);
  return { ...frame, kind: `client.capability.${frame.kind}`, invocationId };
}
