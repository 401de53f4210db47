import type { RawFrame } from '#protocol';
import { PREFIX } from '../conform/call-record.js';
import { show } from '../conform/show.js';
import { describeFrame, type TraceEntry } from '../fuzz/trace.js';
import type { Write } from './transcript.js';

const SHOWN = ['tool', 'args', 'admitted', 'ran', 'result', 'message'];
const LONGEST_DETAIL = 100;
const MOST_OUTPUT_LINES = 40;

/** Writes the trace, and counts each call's frames, those that crossed its ending included. */
export class Witness {
  #trace: TraceEntry[] | undefined;
  readonly #labels = new Map<unknown, number>();
  /** The calls that read counters. They would bury the others, so the trace has a line for each reading instead. */
  readonly #hidden = new Set<unknown>();
  readonly #counts = new Map<string, number>();
  #outputLines = 0;

  constructor(trace: TraceEntry[] | undefined) {
    this.#trace = trace;
  }

  name(invocationId: string, label: number | undefined): void {
    if (label === undefined) this.#hidden.add(invocationId);
    else this.#labels.set(invocationId, label);
  }

  count(label: number, name: string): number {
    return this.#counts.get(`${label} ${PREFIX}${name}`) ?? 0;
  }

  note(party: 'host' | 'child', text: string): void {
    this.#trace?.push({ from: party, to: party, text });
  }

  /** A line that the provider printed and that is not a message. */
  output(line: string): void {
    if (this.#outputLines++ < MOST_OUTPUT_LINES) this.note('child', line);
  }

  /** Ends the trace, so that what the provider says as it is stopped is left out. */
  last(text: string): void {
    this.note('host', text);
    this.#trace = undefined;
  }

  sent(frames: readonly RawFrame[], how: Write): void {
    for (const [at, frame] of frames.entries()) {
      const isLast = at === frames.length - 1;
      const manner = how === 'glued' ? ', in one write with the next' : how === 'split' ? ', in pieces' : '';
      this.#record('host', 'child', frame, isLast ? manner : ', in one list with the next');
    }
  }

  heard(frame: RawFrame): void {
    const key = `${this.#labels.get(frame.invocationId)} ${frame.kind}`;
    this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1);
    this.#record('child', 'host', frame, '');
  }

  #record(from: string, to: string, frame: RawFrame, manner: string): void {
    if (!this.#trace || this.#hidden.has(frame.invocationId)) return;
    const details = SHOWN.filter((field) => frame[field] !== undefined).map((field) => {
      const text = field === 'admitted' ? 'already admitted' : show(frame[field]);
      return text.length > LONGEST_DETAIL ? ` ${[...text].slice(0, LONGEST_DETAIL).join('')}…` : ` ${text}`;
    });
    const { kind, interactionId, index, chunks, code } = frame;
    // Only these can be turned into text without fail, and a provider may send anything.
    const plain = Object.entries({ interactionId, index, chunks, code }).filter(
      ([, value]) => typeof value !== 'object',
    );
    const head = describeFrame({ kind, ...Object.fromEntries(plain) }, this.#labels.get(frame.invocationId));
    this.#trace.push({ from, to, text: head + details.join('') + manner });
  }
}
