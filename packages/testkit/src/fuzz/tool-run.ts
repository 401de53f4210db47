import type { ToolResult } from '#protocol';
import type { StepOf } from './transcript.js';

/** One execution of a tool inside an honest provider. */
export interface ToolRun {
  readonly signal: AbortSignal;
  readonly finished: boolean;
  /** Whether `run` itself threw a `NotBegunError`, which is the one way to start and yet not to have run. */
  readonly hasRefused: boolean;
  /** Whether it waits for the answer to a form, where that can be known. */
  readonly isAsking?: boolean;
  /** Makes the tool do something. False if it cannot just now, or if it runs by itself. */
  act(act: StepOf<'tool'>['act']): boolean;
  /** Whether it has ended with this result, as far as that can be known. */
  returned(result: ToolResult): boolean;
  /** Checks what the caller got against what the tool gave. */
  audit(): void;
}
