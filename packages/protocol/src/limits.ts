const KiB = 1024;
const MiB = 1024 * KiB;

/** Every bound in capbroker. A host sets them; its providers adopt them in the handshake. */
export interface Limits {
  /** One message on the wire. It is decoded in one go, so this bounds how long a peer can hold the event loop. */
  readonly maxMessageBytes: number;
  /** One encoded `call` frame. Arguments are not chunked, so they must fit in a message. */
  readonly maxArgumentBytes: number;
  /** One result held in memory. A stream read through `onChunk` is exempt. */
  readonly maxResultBytes: number;
  /** All unfinished results and unsent or unacknowledged frames of one host. */
  readonly maxBufferedBytes: number;
  /** Unacknowledged frames on one link. Past it, `send` waits. */
  readonly maxReplayBytes: number;
  /** Nesting of lists and objects, counting the frame as one. Keeps decoders off the end of the stack. */
  readonly maxDepth: number;
  /**
   * Values in one message or result. Bytes alone do not bound memory: one byte of CBOR can be an object. A number,
   * boolean or null counts as 1, a text or key as 2, a list or object as 4, and a byte string as 16.
   */
  readonly maxValues: number;
  /** Calls in flight on one connection. */
  readonly maxCallsPerConnection: number;
  /** Tools and services in one registration. */
  readonly maxToolsPerProvider: number;
  /** Fields in one form. */
  readonly maxFormFields: number;
  /** Forms in one call, so that a tool cannot nag forever. */
  readonly maxFormsPerCall: number;
  /** Remembered pairings of a session or turn with a provider instance. The least recently used goes first. */
  readonly maxAffinities: number;
  /** One chunk of a large result. Larger chunks move bulk faster and make small calls wait longer. */
  readonly chunkBytes: number;
  /** Chunks in transit on one link: the most bulk that a small frame can find ahead of it. */
  readonly bulkWindowBytes: number;
  /** Chunks a stream may run ahead of its consumer. */
  readonly streamWindowChunks: number;
  /** How long a new socket may take to introduce itself. */
  readonly handshakeMs: number;
  /** How long a spawned child may take to start and register. `npx` may have to download it first. */
  readonly startupMs: number;
  /** How long an aborted form, permission prompt or tool may take to end before it is left behind. */
  readonly withdrawalMs: number;
  /** The heartbeat on network links. A socket is dropped after three silent beats. */
  readonly heartbeatMs: number;
  /** How long a link waits for a new socket before its calls are settled. */
  readonly resumeGraceMs: number;
  /** How long a provider holds calls for a host that has gone, and a restarted host waits for their provider. */
  readonly reattachMs: number;
  /** The results and arguments that a provider holds for a host that has gone. Past it, it keeps only whether a call ran. */
  readonly maxHeldBytes: number;
}

/** What each limit is unless it is set. */
export const defaultLimits: Limits = Object.freeze({
  maxMessageBytes: 8 * MiB,
  maxArgumentBytes: 4 * MiB,
  maxResultBytes: 256 * MiB,
  maxBufferedBytes: 1024 * MiB,
  maxReplayBytes: 16 * MiB,
  maxDepth: 64,
  maxValues: 24_000_000,
  maxCallsPerConnection: 16_384,
  maxToolsPerProvider: 2_000,
  maxFormFields: 64,
  maxFormsPerCall: 100,
  maxAffinities: 100_000,
  chunkBytes: 64 * KiB,
  bulkWindowBytes: 1 * MiB,
  streamWindowChunks: 32,
  handshakeMs: 5_000,
  startupMs: 60_000,
  withdrawalMs: 5_000,
  heartbeatMs: 5_000,
  resumeGraceMs: 15_000,
  reattachMs: 600_000,
  maxHeldBytes: 256 * MiB,
});

/** The provider's share of a call's time, unless `timeoutMs` says otherwise. */
export const DEFAULT_TIMEOUT_MS = 150_000;
/** The first message on a socket comes from a stranger, so it gets far less room than later ones. */
export const MAX_HANDSHAKE_BYTES = 16 * KiB;
/** Reasons written by a peer are cut to this many characters. */
export const MAX_REASON_LENGTH = 4_000;
export const MISSED_HEARTBEATS = 3;
/** How long `release` frames and acknowledgements wait for another message to ride on. */
export const RIDE_ALONG_MS = 10;

/** Below these the handshake, a registration or a batch of frames would not fit. All others start at 1. */
const floors: Partial<Limits> = {
  maxMessageBytes: KiB,
  maxDepth: 8,
  maxValues: 1_000_000,
  withdrawalMs: 0,
  resumeGraceMs: 0,
};
/** Deeper than this, the recursive walks that `maxDepth` protects could overflow the stack. */
export const DEEPEST = 1_000;

export function isLimitName(name: string): name is keyof Limits {
  return Object.hasOwn(defaultLimits, name);
}

/** Lays overrides on the defaults. Throws a `RangeError` for an unknown name or an unusable value. */
export function resolveLimits(overrides: Partial<Limits> = {}): Limits {
  const limits = { ...defaultLimits };
  for (const [name, value] of Object.entries(overrides)) {
    if (!isLimitName(name)) {
      throw new RangeError(`Unknown limit "${name}". The limits are: ${Object.keys(limits).join(', ')}.`);
    }
    if (value === undefined) continue;
    const least = floors[name] ?? 1;
    const most = name === 'maxDepth' ? DEEPEST : Number.MAX_SAFE_INTEGER;
    const bounded = value === Number.POSITIVE_INFINITY ? most : value;
    if (!Number.isInteger(bounded) || bounded < least || bounded > most) {
      throw new RangeError(`limits.${name} must be a whole number from ${least} to ${most}, not ${value}.`);
    }
    limits[name] = bounded;
  }
  return Object.freeze(limits);
}

/** The phrase every refusal uses, so that it names the setting to change. */
export function describeLimit(limits: Limits, name: keyof Limits): string {
  return `limits.${name} (${limits[name]})`;
}

/** For a walk that need only stop at a cycle: deeper than any `maxDepth`, with room for a record around the value. */
export const ANY_DEPTH = DEEPEST + 100;
