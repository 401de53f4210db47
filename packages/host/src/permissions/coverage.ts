// Which calls a grant covers. Pure.
import { type Grant, SERVER_TOKEN, toJson } from '#protocol';
import type { RecordedCall } from '../record/recorded-call.js';
import { digestOf, digestOfJson } from './digest.js';

type Coverage = Pick<Grant, 'digest' | 'providerId' | 'caller' | 'sameArgs'>;

/** How much narrower than its tool a grant is. */
interface Narrowing {
  readonly caller: string | undefined;
  /** From `digestOfArgs`. */
  readonly args: string | undefined;
}

/** The caller whom a grant for this call is bound to. The server's own token speaks for everyone, as the app does. */
export const granteeOf = ({ caller }: RecordedCall): string | undefined =>
  caller?.id === SERVER_TOKEN.id ? undefined : caller?.id;

/** A secret could be guessed from a stored digest, so arguments that hold one are mixed with a key that is never stored. */
export const digestOfArgs = ({ args, shownArgs }: RecordedCall, key: string): string =>
  digestOfJson([toJson(args), shownArgs === args ? null : key]);

/** The narrowing is part of the digest, so a ledger that drops the other fields cannot widen a grant. */
export function coverageOf(call: RecordedCall, { caller, args }: Narrowing): Coverage {
  const ofTool = digestOf(call.subject.definition);
  return {
    digest: (caller ?? args) === undefined ? ofTool : digestOfJson([ofTool, caller, args]),
    providerId: call.target?.connection.providerId,
    ...(caller !== undefined && { caller }),
    ...(args !== undefined && { sameArgs: true }),
  };
}
