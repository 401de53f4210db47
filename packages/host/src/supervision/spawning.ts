import type { Limits } from '#protocol';
import { type Command, checkCommand, childChannel, startChild, type Tap, tapped } from '#transport';
import type { Joined } from '../joining.js';
import { provenanceOfProgram } from '../provenance.js';
import { checkName, lifeOf } from './resident.js';
import type { Begin, Supervisor } from './supervisor.js';

/** A provider to start as a child. */
export interface SpawnOptions extends Command {
  /** The provider's name, whatever the child calls itself. */
  readonly name: string;
  /** Makes it visible to this session alone. */
  readonly sessionId?: string;
  /** Whether to start it again, with backoff, when it ends other than by closing its provider. Default: true. */
  readonly restart?: boolean;
}

export function spawn(
  options: SpawnOptions,
  supervisor: Supervisor,
  { maxMessageBytes }: Limits,
  first: AbortSignal,
  tap?: Tap,
): Promise<Joined> {
  const { name, sessionId, command, args = [], cwd, restart } = options;
  checkName(name, 'host.spawn');
  if (!Array.isArray(args)) throw new TypeError('args must be a list of strings.');
  checkCommand(options);
  const begin: Begin = async (birth) => {
    const child = await startChild(options, birth.log);
    const channel = childChannel(child, maxMessageBytes, birth.log, tap && ((text) => tap.noise(text)));
    return lifeOf(name, { channel: tap ? tapped(channel, tap) : channel, stop: child.stop }, birth);
  };
  // Spawning the same program twice under one name makes two instances; another program cannot have the name.
  const credential = `spawn:${JSON.stringify([command, args, cwd])}`;
  const provenance = provenanceOfProgram(options, sessionId);
  return supervisor.keep({ name, sessionId, credential, provenance, restart }, begin, first);
}
