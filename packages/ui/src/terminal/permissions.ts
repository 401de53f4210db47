import { userInfo } from 'node:os';
import { argumentsPreview, askerOf, piecesOf, termsOf } from '#display';
import type { GrantScope } from '#protocol';
import { ALLOWS, descriptionOf, type PermissionSubject, scopesFor, withTerms } from '../permission-text.js';
import type { Choice, Dialog } from './dialog.js';
import { enqueue, type TerminalOptions } from './queue.js';

/** Where to ask for permission, and what to offer. */
export interface TerminalPermissionOptions extends TerminalOptions {
  /** The name for the audit trail. Default: the user of this process. */
  readonly approver?: string;
  /** The kinds of yes on offer. Default: all three, `session` only for a call that has one. */
  readonly scopes?: readonly GrantScope[];
}

/** The answer to a permission prompt, as the host takes it. */
interface TerminalPermission {
  readonly decision: 'allow' | 'deny';
  readonly scope?: GrantScope;
  readonly approver?: string;
  readonly surface: 'terminal';
  readonly by?: 'nobody';
  readonly reason?: string;
}

const NOBODY = { withdrawn: 'withdrawn', unattended: 'there is no terminal to ask in' };
const surface = 'terminal';
const [PREVIEW_LENGTH, PART_LENGTH] = [4_000, 20_000];

function userName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    // A container may run as a user that has no name.
    return undefined;
  }
}

async function show(dialog: Dialog, call: PermissionSubject, scopes: readonly GrantScope[]) {
  const { screen } = dialog;
  const description = descriptionOf(call);
  screen.heading(`${askerOf(call)} needs permission to run`);
  for (const line of termsOf(call)) screen.print(line);
  if (description) screen.print(`It describes itself as: ${description}`);
  const { text, whole, isCut } = argumentsPreview(call.args, PREVIEW_LENGTH);
  screen.print(`Arguments: ${text}`);
  const parts = isCut ? piecesOf(whole, PART_LENGTH) : [];
  const allows = scopesFor(call, scopes).map(
    (value, at): Choice<GrantScope> => ({ value, label: ALLOWS[value], key: at === 0 ? 'y' : undefined }),
  );
  for (let shown = 0; ; shown++) {
    const part = parts[shown];
    const label = `Show all the arguments${parts.length > 1 ? `: part ${shown + 1} of ${parts.length}` : ''}`;
    const choice = await dialog.choose<GrantScope | 'more' | undefined>(
      { title: `Let ${askerOf(call)} run?` },
      [
        { value: undefined, label: 'Deny', key: 'n' },
        ...allows,
        ...(part ? [{ value: 'more' as const, label }] : []),
      ],
      part && shown > 0 ? 'more' : undefined,
    );
    if (choice !== 'more') {
      screen.footing(choice ? 'Allowed.' : 'Denied.');
      return choice;
    }
    screen.print(part ?? '');
    if (shown === parts.length - 1) await dialog.settle();
  }
}

/**
 * An `onPermission` that asks in the terminal, in one queue with `terminalForms`. Only a chosen "Allow" is a
 * yes: Enter alone, Ctrl-C and a missing terminal all deny.
 */
export function terminalPermissions(options: TerminalPermissionOptions = {}) {
  const { approver = userName(), scopes = ['once', 'session', 'always'] } = options;
  if (scopes.length === 0 || !scopes.every((scope) => Object.hasOwn(ALLOWS, scope)))
    throw new TypeError("scopes must list one or more of 'once', 'session' and 'always'.");
  return (
    call: PermissionSubject,
    context: {
      readonly signal: AbortSignal;
      readonly reason?: string;
      readonly approvers?: readonly string[];
    },
  ): Promise<TerminalPermission> =>
    enqueue<TerminalPermission>(options, {
      signal: context.signal,
      deliberate: true,
      async ask(dialog) {
        const scope = await show(dialog, withTerms(call, context), scopes);
        return scope
          ? { decision: 'allow', scope, approver, surface }
          : { decision: 'deny', approver, surface };
      },
      unanswered: (why) =>
        why === 'cancelled'
          ? { decision: 'deny', approver, surface, reason: why }
          : { decision: 'deny', by: 'nobody', surface, reason: NOBODY[why] },
    });
}
