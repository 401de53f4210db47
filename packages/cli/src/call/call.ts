import type { Host } from 'capbroker/host';
import { terminalForms, terminalPermissions } from 'capbroker/ui';
import { type CallRecord, type FailureRecord, recordOf } from '#contract';
import { inertLines, progressText } from '#display';
import { CapabilityError, resultText, type ToolResult, toJson } from '#protocol';
import { withStopSignal } from '../stop-signal.js';
import { type TargetFlags, targetOf } from '../target.js';
import { UsageError } from '../usage-error.js';
import { readArgs } from './args.js';
import { withLocalHost } from './local.js';
import { callRemote, type Surface } from './remote.js';
import { hostNameAmong } from './tool-name.js';
import { traceOf } from './trace.js';

export interface CallFlags extends TargetFlags {
  readonly session?: string;
  readonly yes?: boolean;
  readonly timeout?: number;
  readonly json?: boolean;
  readonly trace?: boolean;
}

type Outcome = Pick<CallRecord, 'result' | 'error'>;

const RAN = { no: 'it did not run', yes: 'it ran', maybe: 'it may have run' };

/** The message of an unknown outcome already says that the tool may have run. */
const failureLine = ({ message, code, ran = 'maybe' }: FailureRecord) =>
  `${message} (${code === 'outcome_unknown' ? code : `${code}: ${RAN[ran]}`})`;

function surfaceOf({ yes, config }: CallFlags): Surface {
  // A host that ends with this command could not keep a longer grant.
  const ask = terminalPermissions({ scopes: config === undefined ? undefined : ['once'] });
  const askOrAdvise: typeof ask = async (request, options) => {
    const answer = await ask(request, options);
    const isUnattended = answer.by === 'nobody' && !options.signal.aborted;
    return isUnattended ? { ...answer, reason: `${answer.reason}; pass --yes to allow it` } : answer;
  };
  return {
    onInteraction: terminalForms(),
    onPermission: yes
      ? async () => ({ decision: 'allow', approver: '--yes', surface: 'terminal' })
      : askOrAdvise,
    onProgress(progress) {
      // Raw mode means that a form is on the screen.
      if (!process.stdin.isRaw) process.stderr.write(`${progressText(progress)}\n`);
    },
  };
}

function failed(error: unknown): Outcome {
  if (!(error instanceof CapabilityError)) throw error;
  return { error: recordOf(error) };
}

function call(tool: string, args: object, flags: CallFlags, signal: AbortSignal): Promise<ToolResult> {
  const target = targetOf(flags);
  const options = { ...surfaceOf(flags), signal, sessionId: flags.session };
  if ('url' in target) {
    if (flags.timeout !== undefined)
      throw new UsageError("--timeout goes with --config. A server's config sets its own timeouts.");
    if (flags.trace)
      throw new UsageError("--trace goes with --config. A server's frames do not pass through this command.");
    return callRemote(tool, args, { ...target, ...options });
  }
  const timeoutMs = flags.timeout === undefined ? undefined : 1000 * flags.timeout;
  const tapOf = flags.trace
    ? (name: string, host: Host) => traceOf(name, host, (line) => process.stderr.write(`${line}\n`))
    : undefined;
  return withLocalHost(
    { ...target, verbose: flags.verbose, signal, tapOf, hasOneSession: true },
    ({ host }) =>
      host.call(hostNameAmong(host.tools(), tool), args, { ...options, timeoutMs, cwd: process.cwd() }),
  );
}

export async function runCall(tool: string, json: string, flags: CallFlags): Promise<void> {
  const args = await readArgs(json);
  const { result, error } = await withStopSignal((signal) =>
    call(tool, args, flags, signal).then((result): Outcome => ({ result }), failed),
  );
  if (flags.json) process.stdout.write(`${JSON.stringify(toJson(result ?? { error }))}\n`);
  else if (result) {
    const words = resultText(result);
    // A pipe gets the text as it is. A terminal would act on it.
    if (words) process.stdout.write(`${process.stdout.isTTY ? inertLines(words) : words}\n`);
  }
  if (error) throw new Error(failureLine(error));
  if (result?.isError) throw new Error(`${tool} reported an error.`);
}
