import type { HostOptions } from 'capbroker/host';
import type { Tool } from 'capbroker/provider';
import { Rulebook } from '#host';
import {
  describeIssues,
  isRecord,
  messageOf,
  providerNameSchema,
  systemClock,
  type ToolResult,
  waitAtMost,
} from '#protocol';

/** Code of your own to put under test. A module that is given to `--provider` exports the same names. */
export interface OwnCode {
  /** Your own tools, to be fuzzed in place of the built-in puppets. They really run. */
  readonly tools?: readonly Tool[];
  /** Resets your state before each run, and before each replay, by which a failure is confirmed and shrunk. */
  beforeRun?(run: { readonly isReplay: boolean }): unknown;
  /** Checks a rule of your own once the faults have stopped and every tool has ended. A throw is a failure. */
  afterRun?(helpers: {
    /** Settles as `host.call` does. Its forms are accepted. */
    call(name: string, args?: unknown): Promise<ToolResult>;
  }): unknown;
  /** The app's own say in the calls of those tools. */
  readonly host?: Pick<HostOptions, 'rules' | 'policy' | 'onInteraction' | 'onPermission'>;
  /** The provider's name, as `host` knows it. Default: the one that its rules name, if they name just one. */
  readonly name?: string;
}

/** The options that are objects. With any other and no `tools`, the puppets would pass in place of the user's code. */
const KNOWN = new Set(['host', 'signal', 'command']);

/** Throws a `TypeError` for a mistake that would otherwise look like a pass, or like a bug. */
export function checkOwnCode(code: OwnCode): void {
  const { tools, beforeRun, afterRun, host } = code;
  if (tools && (!Array.isArray(tools) || tools.length === 0))
    throw new TypeError('tools must be a list of at least one tool.');
  const stray =
    !tools && Object.entries(code).find(([key, value]) => !KNOWN.has(key) && typeof value === 'object');
  if (stray) throw new TypeError(`"${stray[0]}" is not an option. Give your tools as a list, in \`tools\`.`);
  if (!tools && (beforeRun ?? afterRun ?? host) !== undefined)
    throw new TypeError('beforeRun, afterRun and host need tools of your own to go with them.');
  const { rules, policy, onInteraction, onPermission } = host ?? {};
  if (
    host !== undefined &&
    (!isRecord(host) || (rules ?? policy ?? onInteraction ?? onPermission) === undefined)
  )
    throw new TypeError(
      'host must be options for createHost, with rules, policy, onInteraction or onPermission.',
    );
  for (const [name, hook] of Object.entries({ beforeRun, afterRun, policy, onInteraction, onPermission }))
    if (hook !== undefined && typeof hook !== 'function') throw new TypeError(`${name} must be a function.`);
  if (rules !== undefined) new Rulebook(rules);
  const name = providerNameOf(code);
  const checked = providerNameSchema.safeParse(name);
  if (!checked.success)
    throw new TypeError(`name must be the provider's: ${describeIssues(checked.error.issues)}`);
  if (code.name === undefined && rules?.some(({ provider = name }) => provider !== name && provider !== '*'))
    throw new TypeError(
      "host's rules are about several providers. Say which one these tools are, as `name`.",
    );
}

const PREPARING_MS = 30_000;

/** Runs `beforeRun`. If that fails there is no run to blame, so it rejects. */
export async function prepare(code: OwnCode, isReplay: boolean): Promise<void> {
  const preparing = (async () => code.beforeRun?.({ isReplay }))();
  if (!(await waitAtMost(systemClock, preparing, PREPARING_MS, 'startup')))
    throw new Error(`beforeRun had not settled after ${PREPARING_MS / 1000} s.`);
  await preparing.catch((cause) => {
    throw new Error(`beforeRun threw: ${messageOf(cause)}`, { cause });
  });
}

export function providerNameOf({ name, host }: OwnCode): string {
  const named = new Set(
    host?.rules?.flatMap(({ provider }) => (provider?.includes('*') ? [] : (provider ?? []))),
  );
  return name ?? (named.size === 1 ? [...named].join() : 'a');
}
