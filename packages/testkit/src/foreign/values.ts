import type { AnswerName, Fill, Order } from './transcript.js';

const nested = (depth: number): unknown => (depth === 0 ? 'core' : [{ in: nested(depth - 2) }]);

const SAMPLES = {
  plain: 'plain',
  numbers: [0, -1, 0.1, 2 ** 31, 2 ** 32, Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER, 1e21, 1e-7],
  text: { '': '', 'é 漢 🙂': 'line\nbreak\r\u2028\u0085 \u0000 "quoted" \\ \ufeff 🙂', kind: 'link.close' },
  bytes: [Uint8Array.of(), Uint8Array.of(0xfb, 0xff), { deep: [Uint8Array.of(0, 10, 13, 255)] }],
  dollar_keys: [
    { $bytes: 'AAEC' },
    { $$bytes: { $bytes: Uint8Array.of(1) } },
    { $bytes: 'AA==', beside: true },
    { bytes: 1 },
    { $ref: '#' },
  ],
  deep: nested(56),
};
const FILLERS = { ascii: 'x', accents: 'é', emoji: '🙂', quotes: '"', controls: '\u0001' };
const FLAWS = { text: '1', fraction: 1.5, boolean: true };

/** Each call has a counter of its own, so that its value tells how often that call ran. */
export const keyOf = (label: number) => `counter-${label}`;

/** Makes text of one character, as long as a `Fill` asks. */
type Filling = (character: string, spare: number) => string;

/** The arguments of a call. Most hold its label, so that a result which reaches another call is seen to. */
export function argumentsOf(order: Order, filling: Filling): Record<string, unknown> | undefined {
  const text = (fill: Fill) => filling(FILLERS[fill.with], fill.spare);
  const key = keyOf(order.call);
  switch (order.tool) {
    case 'echo': {
      const { value } = order;
      if (value === 'null') return { value: null };
      return { value: [order.call, typeof value === 'string' ? SAMPLES[value] : text(value)] };
    }
    case 'count':
      return { key, add: 1 };
    case 'fail':
      return { message: order.message ? text(order.message) : `échec ${order.call}.` };
    case 'refuse':
      return { message: order.message ? text(order.message) : `refus ${order.call}.`, forms: order.forms };
    case 'wait':
      return { key };
    case 'ask':
      return { forms: order.forms };
    case 'bytes':
    case 'stream':
      return { length: order.length };
    case 'unfit':
      return order.flaw === 'no_args' ? undefined : { key, add: FLAWS[order.flaw] };
    default:
      return undefined;
  }
}

/** The answer that a call's form number `nth` is given. */
export function answerOf(name: AnswerName, label: number, nth: number): Record<string, unknown> {
  if (name === 'accept') return { action: 'accept', values: { word: `réponse ${label}.${nth}` } };
  // Two of these make a result that is over the limit in bytes, and under it in characters.
  if (name === 'long') return { action: 'accept', values: { word: `${label}.${nth} ${'漢'.repeat(1_500)}` } };
  if (name === 'unattended') return { action: 'decline', reason: name };
  return name === 'timed_out' ? { action: 'cancel', reason: name } : { action: name };
}
