import { errorFor } from '#protocol';
import type { Calls } from './calls.js';
import { Directory } from './directory.js';
import type { ToolSnapshot } from './types.js';

/** `firstTurn` should differ between snapshots, or the first call of each would go to the same instance. */
export function takeSnapshot(
  live: Directory,
  calls: Calls,
  sessionId: string | undefined,
  firstTurn: number,
): ToolSnapshot {
  const frozen = new Directory(firstTurn);
  const registrations = live.registrations(sessionId);
  for (const registration of registrations) frozen.add(registration);
  let unpins: (() => void)[] | undefined = registrations.map((registration) => registration.pin());
  const release = () => {
    const pins = unpins ?? [];
    unpins = undefined;
    for (const unpin of pins) unpin();
  };
  return {
    tools: Object.freeze(frozen.tools(sessionId)),
    call: (name, args = {}, options = {}) =>
      unpins
        ? calls.call(frozen, name, args, Object.create(options, { sessionId: { value: sessionId } }))
        : Promise.reject(
            errorFor(name, { code: 'capability_lost', detail: 'this snapshot was released; take a new one' }),
          ),
    release,
    [Symbol.dispose]: release,
  };
}
