import { errorFor } from '#protocol';
import type { Calls, StartedCall } from './calls.js';
import { Directory } from './directory.js';
import type { Origin } from './record/request.js';
import type { CallOptions, ToolSnapshot } from './types.js';

/** The tools of one moment, which stay callable until it is released. */
export interface PinnedTools extends Pick<ToolSnapshot, 'tools' | 'release'> {
  readonly isReleased: boolean;
  start(name: string, args: unknown, options: Omit<CallOptions, 'sessionId'>, origin?: Origin): StartedCall;
}

/** `firstTurn` should differ between snapshots, or the first call of each would go to the same instance. */
export function pinTools(
  sources: readonly Directory[],
  calls: Calls,
  sessionId: string | undefined,
  firstTurn: number,
): PinnedTools {
  const frozen = new Directory(firstTurn);
  const registrations = sources.flatMap((source) => source.registrations(sessionId));
  for (const registration of registrations) frozen.add(registration);
  let unpins: (() => void)[] | undefined = registrations.map((registration) => registration.pin());
  return {
    tools: Object.freeze(frozen.tools(sessionId)),
    get isReleased() {
      return !unpins;
    },
    start: (name, args, options, origin) =>
      calls.start(frozen, name, args, Object.create(options, { sessionId: { value: sessionId } }), origin),
    release() {
      const pins = unpins ?? [];
      unpins = undefined;
      for (const unpin of pins) unpin();
    },
  };
}

export function snapshotOf(pinned: PinnedTools): ToolSnapshot {
  const { tools, release } = pinned;
  const call: ToolSnapshot['call'] = (name, args = {}, options = {}) =>
    pinned.isReleased
      ? Promise.reject(
          errorFor(name, { code: 'capability_lost', detail: 'this snapshot was released; take a new one' }),
        )
      : pinned.start(name, args, options).outcome;
  return { tools, call, release, [Symbol.dispose]: release };
}
