import type { Random } from './random.js';

export interface Run {
  readonly random: Random;
  /** The share of the full workload to do: 1 is all of it. */
  readonly size: number;
  /** A folder that is removed afterwards. */
  readonly scratch: string;
  /** Prints a measurement. */
  figure(name: string, value: string | number): void;
  /** Prints a measurement with its rule, and fails the soak unless the rule holds. */
  check(rule: string, holds: boolean, measured: string | number): void;
}

export interface Scenario {
  readonly name: string;
  run(run: Run): Promise<void>;
}
