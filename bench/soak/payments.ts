import { CapabilityError, type Host } from 'capbroker';
import { readLedger } from './ledger.js';
import type { Run } from './scenario.js';
import type { Stage } from './stage.js';
import { asksForm, receiptFor } from './workload.js';

/** Small chunks, so that many results are chunked without the run being all bulk. */
export const PAYMENT_LIMITS = { chunkBytes: 4 * 1024 };
/** Gives a little over one cut for each hundred calls. */
export const PAYMENT_FAULT_BYTES = 106_250;
const IN_FLIGHT = 64;

type Outcome = 'unsettled' | 'succeeded' | 'wrong' | CapabilityError['ran'];

/** Numbered side-effecting calls, and what the caller was told of each. */
export class Payments {
  readonly total: number;
  readonly #host: Host;
  /** Filled at the start, so that it adds nothing to the heap's growth. */
  readonly #outcomes: Outcome[];
  #next = 0;
  #slowestMs = 0;

  constructor(host: Host, size: number) {
    this.total = Math.ceil(100_000 * size);
    this.#host = host;
    this.#outcomes = Array.from({ length: this.total }, () => 'unsettled');
  }

  /** Makes the calls up to this share of the total. `onStart` hears of each. */
  async makeUpTo(share: number, onStart?: (id: number) => void): Promise<void> {
    const caller = async () => {
      while (this.#next < this.total * share) {
        const id = this.#next++;
        const started = performance.now();
        onStart?.(id);
        const outcome = await this.#pay(id);
        this.#outcomes[id] = outcome;
        this.#slowestMs = Math.max(this.#slowestMs, performance.now() - started);
        // Otherwise the remaining calls would all be spent on a provider that is not there.
        if (outcome !== 'succeeded') await this.#host.waitForTool('pay');
      }
    };
    await Promise.all(Array.from({ length: IN_FLIGHT }, caller));
  }

  /** Checks what holds with or without kills. Returns a way to count calls by outcome and number of runs. */
  audit(
    run: Run,
    { ledger, faults }: Stage,
  ): (matches: (outcome: Outcome, runs: number) => boolean) => number {
    const runs = readLedger(ledger, this.total);
    const count = (matches: (outcome: Outcome, runs: number) => boolean) =>
      this.#outcomes.filter((outcome, id) => matches(outcome, runs[id] ?? 0)).length;
    const twice = count((_outcome, times) => times > 1);
    const wrong = count((outcome) => outcome === 'wrong');
    const leastCuts = Math.floor(this.total / 100);
    // The cuts of a short run are too few for their average to be reliable.
    const required = run.size < 1 ? Math.floor(leastCuts / 2) : leastCuts;
    run.figure('calls', this.total);
    run.figure('slowest call', `${Math.round(this.#slowestMs)} ms`);
    run.check(`at least ${required} cuts`, faults.cuts >= required, faults.cuts);
    run.check('no call ran twice', twice === 0, twice);
    run.check('no result is wrong', wrong === 0, wrong);
    return count;
  }

  async #pay(id: number): Promise<Outcome> {
    try {
      const [block] = (await this.#host.call('pay', { id })).content;
      const receipt = receiptFor(id, asksForm(id) ? `c${id}` : '');
      return block?.type === 'text' && block.text === receipt ? 'succeeded' : 'wrong';
    } catch (error) {
      if (error instanceof CapabilityError) return error.ran;
      throw error;
    }
  }
}
