import { inspect } from 'node:util';
import { checkSandbox, type Sandbox } from './sandbox/policy.js';
import { DEFAULT_STOP_MS, isStopMs, LONGEST_STOP_MS } from './stop-times.js';

/** A program to start. */
export interface Command {
  /** A program's path, or its name on `PATH`. No shell reads it or the arguments. */
  readonly command: string;
  readonly args?: readonly string[];
  /** Laid over what it inherits. An undefined value removes a variable. On Windows, names ignore case. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /**
   * Which of the host's environment variables it gets: all, none, or those named. `PATH` is always among them,
   * as are the few that a Windows program needs to start. Default: true, or in a sandbox `HOME`, `USER`, `LANG`,
   * `LC_ALL` and `TZ`.
   */
  readonly inheritEnv?: boolean | readonly string[];
  /** Confines it. Where no sandbox can be made, it is not started. Default: none. */
  readonly sandbox?: Sandbox;
  readonly cwd?: string;
  /** How long it has to clean up and exit, once its input is closed, before it is ended by signal. Default: 500. */
  readonly stopMs?: number;
}

const isName = (name: unknown) => typeof name === 'string' && /^[^=]+$/.test(name);

/** Throws a `TypeError` or `RangeError` for a `stopMs`, an `inheritEnv` or a `sandbox` that cannot be used. */
export function checkCommand({
  stopMs = DEFAULT_STOP_MS,
  inheritEnv = true,
  sandbox = {},
}: Pick<Command, 'stopMs' | 'inheritEnv' | 'sandbox'>): void {
  checkSandbox(sandbox);
  if (!isStopMs(stopMs)) {
    const Misuse = typeof stopMs === 'number' ? RangeError : TypeError;
    throw new Misuse(
      `stopMs must be a number of milliseconds from 0 to ${LONGEST_STOP_MS}, not ${inspect(stopMs)}.`,
    );
  }
  // The value is not quoted, since a mistaken one may hold a secret.
  if (typeof inheritEnv !== 'boolean' && !(Array.isArray(inheritEnv) && inheritEnv.every(isName)))
    throw new TypeError(
      "inheritEnv must be true, false or a list of names, such as ['HOME']. Values go in env.",
    );
}
