// What the docs promise, as pure functions of what is known from outside. Each flaw is a sentence.
import { isDeepStrictEqual } from 'node:util';
import type { PastTurn } from 'capbroker/session';
import type { AnswerInput, PermissionMode } from '#protocol';
import {
  type Call,
  type Judged,
  type Life,
  mayHaveCounted,
  type Outcome,
  type Request,
  type TurnFacts,
} from './facts.js';
import type { Model } from './model.js';
import type { ToolName } from './transcript.js';

export const POLICY = { look: 'allow', edit: 'ask', send: 'ask', wipe: 'deny' } as const;
export const TIMEOUTS = { timeoutMs: 6_000, interactionTimeoutMs: 4_000, permissionTimeoutMs: 4_000 };
export const RETAIN = { all: undefined, bytes: { bytes: 5_000 }, days: { days: 2_000 / 86_400_000 } };
export const LOG = { whole: {}, few: { maxLogEvents: 4 }, light: { maxLogBytes: 4_000 } };

function groundOf(tool: ToolName, mode: PermissionMode, isGranted: boolean): string {
  if (POLICY[tool] === 'deny') return 'deny by policy';
  if (mode === 'read_only' && tool !== 'look') return 'deny by mode';
  if (POLICY[tool] === 'allow' && mode !== 'ask') return 'allow by policy';
  if (mode === 'allow') return 'allow by mode';
  return isGranted ? 'allow by grant' : 'ask';
}

/** Each way in which a call may rightly have been decided. */
export function groundsOf(tool: ToolName, judged: Judged | undefined): string[] {
  if (!judged) return [];
  return judged.modes.flatMap((mode) => [...judged.granted].map((is) => groundOf(tool, mode, is)));
}

export function hasConsent({ plan, judged, permission }: Call): boolean {
  const hasYes = permission.replies.some((reply) => reply.value !== 'deny' && mayHaveCounted(reply));
  return groundsOf(plan.tool, judged).some(
    (ground) => ground.startsWith('allow') || (ground === 'ask' && hasYes),
  );
}

/** Whether something happened that a call may fail of with this code, or this reason. */
function hasCause(model: Model, call: Call, cause: string): boolean {
  const { moment, life, turn, plan, permission } = call;
  const isDoomed = life.doomedAt >= moment;
  const [outage, restart] = [model.had('outage', moment), model.had('restart', moment)];
  const waited = model.clock.now() - call.at;
  const isStopped =
    call.isCancelled || isDoomed || restart || turn?.isCancelled || turn?.ending !== undefined;
  const grounds = groundsOf(plan.tool, call.judged);
  const mayBeRefused =
    permission.replies.some((reply) => reply.value === 'deny' && mayHaveCounted(reply)) ||
    waited >= TIMEOUTS.permissionTimeoutMs ||
    outage;
  // A client whose stream is down has not heard that its session was made again, and its runs go to the old one.
  const mayBeBehind = life.number > 1 && (model.had('network', 0) || model.had('restart', 0));
  const isLost =
    restart || isDoomed || mayBeBehind || model.had('network', moment) || model.had('absence', moment);
  const causes: Record<string, boolean> = {
    cancelled: isStopped,
    unknown_tool: model.had('absence', moment),
    timed_out: waited >= TIMEOUTS.timeoutMs,
    host_restarted: restart,
    capability_lost: isLost,
    connection_lost: isLost || outage,
    store_failed: outage || isDoomed || restart,
    interaction_failed: outage,
    provider_failed: call.ending === 'threw',
    provider_rejected: call.ending === 'refused',
    denied: grounds.some((ground) => ground.startsWith('deny') || (ground === 'ask' && mayBeRefused)),
    invalid_arguments: call.callId !== undefined && life.owners.get(call.callId) !== call,
    limit_exceeded: model.setup.retain !== 'all' && typeof call.ending === 'object',
  };
  return causes[cause] === true;
}

/** What is untrue in an account of a call, whether its record, an event or a caller's promise gave it. */
export function flawOfAccount(model: Model, call: Call, { result, error }: Outcome): string | undefined {
  const { starts, ending } = call;
  if (!error) {
    if (typeof ending !== 'object') return 'has a result that its tool did not return';
    const isSame = !result || isDeepStrictEqual(result.content, [{ type: 'text', text: ending.text }]);
    return isSame ? undefined : 'has another result than its tool returned';
  }
  const { code, reason = code, ran } = error;
  const isUntrue = ran === 'no' ? starts > 0 && ending !== 'refused' : ran === 'yes' && starts === 0;
  if (ran === undefined || isUntrue)
    return `is ${code} with ran: ${ran}, and its tool started ${starts} times`;
  return hasCause(model, call, reason) ? undefined : `is ${code} (${reason}) for no reason: ${error.message}`;
}

export const isValid = (answer: AnswerInput): boolean =>
  answer.action !== 'accept' || typeof answer.values?.word === 'string';

/** What is wrong with the replies to a form, taken with what its tool and the log made of them. */
export function flawOfForm({ replies, got, resolution }: Request<AnswerInput>): string | undefined {
  const acknowledged = replies.filter(({ fate }) => fate === 'done').map(({ value }) => value);
  const logged = resolution?.type === 'interaction_resolved' ? resolution.answer : undefined;
  if (acknowledged.some((answer) => !isValid(answer))) return 'took an invalid answer';
  if (acknowledged.length > 0 && resolution && !logged)
    return `was answered, and is logged as ${resolution.ending}`;
  if (got?.action === 'cancel')
    return acknowledged.length > 0 || logged ? 'was answered, and its tool was told of a cancel' : undefined;
  const [first, ...others] = [...acknowledged, got, logged].filter((answer) => answer !== undefined);
  if (others.some((other) => !isDeepStrictEqual(other, first)))
    return 'has different answers in its acknowledgements, its event and its tool';
  const wasGiven = replies.some((reply) => mayHaveCounted(reply) && isDeepStrictEqual(reply.value, first));
  return first && !wasGiven ? 'has an answer that nobody gave, or that was refused' : undefined;
}

/** Whether a decision, as an event or the audit trail has it, is the one reply that can have counted. */
export function isTheReply(
  { replies }: Call['permission'],
  { decision, scope, approver }: { decision: string; scope?: string; approver?: string },
): boolean {
  const reply = replies.find((one) => one.approver === approver);
  if (!reply || !mayHaveCounted(reply) || replies.some((one) => one !== reply && one.fate === 'done'))
    return false;
  return reply.value === 'deny' ? decision === 'deny' : decision === 'allow' && scope === reply.value;
}

export function flawOfPermission({ permission }: Call): string | undefined {
  const { replies, resolution } = permission;
  const acknowledged = replies.filter(({ fate }) => fate === 'done').length;
  if (acknowledged > 1) return 'was decided twice';
  if (resolution?.type !== 'permission_resolved') return undefined;
  if (resolution.ending === 'answered')
    return isTheReply(permission, resolution) ? undefined : 'is logged with a decision that did not count';
  return acknowledged > 0 ? `was decided, and is logged as ${resolution.ending}` : undefined;
}

/** Every earlier turn that ran must be in it, with what it said. */
export function flawOfHistory(
  model: Model,
  life: Life,
  turn: TurnFacts,
  history: readonly PastTurn[],
): string | undefined {
  if (history.some(({ prompt }) => prompt === turn.prompt)) return 'has that turn in it';
  for (const { turnId, prompt, starts, text, moment } of life.turns.values()) {
    if (starts === 0 || turnId === turn.turnId) continue;
    const past = history.find((one) => one.prompt === prompt);
    const mayBeCut = model.had('outage', moment) || model.had('restart', moment);
    if (!past || (past.text !== text && !mayBeCut)) return `lacks turn ${turnId}, or what it said`;
  }
  return undefined;
}
