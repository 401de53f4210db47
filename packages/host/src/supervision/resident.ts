import { type Channel, ConnectionError, describeIssues, messageOf, providerNameSchema } from '#protocol';
import { ChildEnded } from '#transport';
import type { Birth, Life } from './supervisor.js';

/** A process or thread that holds one provider, and ends with it. */
export interface Resident {
  /** If the resident ends first, this closes with a `ChildEnded` that says how. */
  readonly channel: Channel;
  /** Resolves, with how it ended, when nothing of it is left. */
  stop(): Promise<string>;
}

export function checkName(name: unknown, user: string): void {
  const checked = providerNameSchema.safeParse(name);
  if (!checked.success) throw new TypeError(`${user} needs a name: ${describeIssues(checked.error.issues)}`);
}

export const didNotStart = (name: string, why: string, cause: unknown) =>
  new ConnectionError('start_failed', `Provider "${name}" did not start: ${why}`, { cause });

function accountOf(linkEnd: ConnectionError | undefined, ending: string): string {
  return linkEnd && !(linkEnd instanceof ChildEnded) ? `${linkEnd.message}. Then ${ending}` : ending;
}

/** The life of a resident: from its provider's first registration until both its link and it have gone. */
export async function lifeOf(name: string, resident: Resident, { join, signal }: Birth): Promise<Life> {
  try {
    const connection = await join(resident.channel);
    return {
      ended: connection.released.then(resident.stop).then((ending) => accountOf(connection.ended, ending)),
      stop: () => connection.link.close(new ConnectionError('closed', 'the host closed this provider')),
    };
  } catch (cause) {
    const ending = await resident.stop();
    signal.throwIfAborted();
    const why =
      cause instanceof ChildEnded
        ? ending
        : `${messageOf(cause)}; is it a capbroker provider? Then ${ending}`;
    throw didNotStart(name, why, cause);
  }
}
