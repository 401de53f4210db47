import { isDeepStrictEqual } from 'node:util';
import { offerNearest, Rulebook } from '#host';
import { type Caller, inert, logTo, type PermissionMode, SERVER_TOKEN } from '#protocol';
import { readArgs } from '../call/args.js';
import { type Config, loadConfig } from '../config/load.js';
import { stderrLogger } from '../stderr-logger.js';
import { withStopSignal } from '../stop-signal.js';
import { UsageError } from '../usage-error.js';
import { type Explanation, explain, type Question, type Step } from './explanation.js';
import { lookUp, mayBeHashed, readQualified } from './subject.js';

export interface ExplainFlags {
  readonly config: string;
  readonly caller?: string;
  readonly role?: readonly string[];
  readonly mode: PermissionMode;
  readonly resource?: string;
  readonly prompt?: string;
  readonly json?: boolean;
  readonly verbose?: boolean;
}

/** `provider` is left out if the answer is the same for all. */
type Answer = { readonly provider?: string; readonly tool: string } & Explanation;

function callerOf({ caller: id, role = [] }: ExplainFlags, { users }: Config): Caller | undefined {
  if (id === undefined) {
    if (role.length > 0) throw new UsageError('--role goes with --caller.');
    return undefined;
  }
  const known = [...users, SERVER_TOKEN].find((user) => user.id === id);
  if (!known && users.length > 0 && role.length === 0) {
    const ids = users.map((user) => user.id);
    throw new UsageError(
      `--caller: "${id}" is not in "users"${offerNearest(id, ids)}. For someone else, give --role too.`,
    );
  }
  return { id, roles: [...(known?.roles ?? []), ...role] };
}

/** Undefined if only the providers' lists can say which tool is meant, and it matters. */
function answerFromConfig(given: string, config: Config, question: Question): Answer | undefined {
  const entries = config.entries.map(({ name }) => name);
  // A file of rules alone is for providers that connect by themselves, under any name.
  const providers =
    entries.length > 0
      ? entries
      : [...new Rulebook(config.rules).rules.flatMap(({ named }) => named ?? []), ''];
  const tool = readQualified(given, providers);
  if (tool) return { provider: tool.provider, tool: tool.name, ...explain(config, tool, question) };
  if (mayBeHashed(given, providers)) return undefined;
  const [first, ...others] = providers.map((provider) =>
    explain(config, { provider, name: given }, question),
  );
  if (!first || others.some((other) => !isDeepStrictEqual(other, first))) return undefined;
  return { provider: entries.length === 1 ? entries[0] : undefined, tool: given, ...first };
}

/** `provider` is the server that has the resource or the prompt. */
async function answerOnOffering(
  provider: string,
  question: Question,
  config: Config,
  { resource, prompt = '' }: ExplainFlags,
): Promise<Answer> {
  const names = config.entries.map(({ name }) => name);
  if (names.length > 0 && !names.includes(provider))
    throw new UsageError(
      `With --resource or --prompt, give a server's name. There is no "${provider}"${offerNearest(provider, names)}.`,
    );
  const { aboutPrompt, aboutResource } = await import('#mcp');
  const { name, args, offering } =
    resource === undefined ? aboutPrompt(prompt, question.args) : aboutResource(resource);
  return {
    provider,
    tool: name,
    ...explain(config, { provider, name, offering, readOnly: true }, { ...question, args }),
  };
}

async function answer(
  given: string,
  question: Question,
  config: Config,
  flags: ExplainFlags,
): Promise<Answer> {
  if ((flags.resource ?? flags.prompt) !== undefined) return answerOnOffering(given, question, config, flags);
  const logger = stderrLogger(flags);
  const known = answerFromConfig(given, config, question);
  if (!known) {
    const tool = await withStopSignal((signal) => lookUp(given, config, logger, signal));
    return { provider: tool.provider, tool: tool.name, ...explain(config, tool, question) };
  }
  const warn = (line: string) => logTo(logger)('warn', line);
  [...config.problems, ...config.warnings].forEach(warn);
  const [{ provider }, names] = [known, config.entries.map(({ name }) => name)];
  if (provider !== undefined && names.length > 0 && !names.includes(provider))
    warn(`${flags.config} starts no provider "${provider}"${offerNearest(provider, names)}.`);
  return known;
}

const OUTCOMES: Record<Step['outcome'], string> = {
  matches: 'matches',
  other_tool: 'names other tools',
  condition_false: 'its condition is false',
  cannot_be_evaluated: 'its condition cannot be evaluated',
};

function linesOf({
  provider,
  tool,
  decision,
  approvers,
  by,
  where,
  reason,
  ifReadOnly,
  rules,
}: Answer): string[] {
  const maker = by === 'default' ? 'default, since no rule matches' : `the ${by}`;
  return [
    `${provider === undefined ? '' : `${provider}/`}${tool}: ${decision}`,
    `By ${maker}${where ? ` at ${where}` : ''}${reason ? `: ${reason}` : ''}`,
    ...(approvers ? [`Only ${approvers.join(' or ')} may approve, and never the caller.`] : []),
    ...(ifReadOnly ? [`If its provider marks it readOnly: ${ifReadOnly}.`] : []),
    ...rules.map(
      (step) =>
        `  ${step.where}: ${step.decision} ${step.rule}: ${OUTCOMES[step.outcome]}${step.detail ? ` (${step.detail})` : ''}`,
    ),
  ];
}

export async function runExplain(given: string, json: string, flags: ExplainFlags): Promise<void> {
  if (/^$|^\/|^[^/]*\/$/.test(given)) throw new UsageError("Give a tool's name, or provider/name.");
  const [args, config] = [await readArgs(json), await loadConfig(flags.config)];
  const found = await answer(
    given,
    { args, caller: callerOf(flags, config), mode: flags.mode },
    config,
    flags,
  );
  process.stdout.write(`${flags.json ? JSON.stringify(found) : linesOf(found).map(inert).join('\n')}\n`);
}
