import type { Channel } from '#protocol';

/** The provider under test, as its transport presents it. */
export interface Subject {
  readonly channel: Channel;
  /** The token that its hello must carry, if any. */
  readonly token?: string;
  /** Resolves with the next channel that it opens. Without this, resume is not offered. */
  nextChannel?(): Promise<Channel>;
  /** Closes a child's input, and resolves once the child has exited. */
  endInput?(): Promise<unknown>;
}

/** How a provider is checked against the spec. */
export interface ConformOptions {
  /** The longest wait for any one reply. Default: 5 s. */
  readonly timeoutMs?: number;
  /** The longest wait for the provider's hello. Default: 60 s. */
  readonly startupMs?: number;
  /** Takes each frame, and a child's other output, as one inert line. */
  onTrace?(line: string): void;
}
