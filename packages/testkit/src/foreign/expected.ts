import { isDeepStrictEqual } from 'node:util';
import { bytesOf, type ToolResult } from '#protocol';
import type { Outcome } from '../conform/call-record.js';
import type { RuleId } from '../conform/rules.js';
import { show } from '../conform/show.js';
import { Fault } from './fault.js';
import { type CallModel, isRefused, nextForm, phaseOf, toolFor } from './model.js';
import { answerOf } from './values.js';

type Problem = readonly [rule: RuleId, problem: string] | undefined;

export const nameOf = ({ order }: CallModel) =>
  `call ${order.call} (${order.tool === 'unknown' ? 'an unknown tool' : toolFor(order)})`;

function returned(rule: RuleId, { structuredContent }: ToolResult, expected: unknown): Problem {
  if (isDeepStrictEqual(structuredContent, expected)) return undefined;
  return [rule, `returned ${show(structuredContent)}, not ${show(expected)}`];
}

function patterned({ content }: ToolResult, length: number): Problem {
  const data = content.length === 1 && content[0]?.type === 'blob' ? bytesOf(content[0].data) : undefined;
  if (data?.length !== length) return ['CHUNK-1', `gave ${show(content)}, not a blob of ${length} bytes`];
  const wrong = data.findIndex((byte, at) => byte !== at % 251);
  return wrong < 0 ? undefined : ['CHUNK-1', `gave ${data[wrong]} as byte ${wrong}, not ${wrong % 251}`];
}

function checkResult(call: CallModel, args: unknown, result: ToolResult): Problem {
  const { order, answers } = call;
  if (order.tool === 'bytes' || order.tool === 'stream') return patterned(result, order.length);
  if (order.tool === 'count') return returned('CALL-6', result, { count: 1 });
  if (order.tool === 'echo')
    return returned(
      order.value === 'bytes' || order.value === 'dollar_keys' ? 'MSG-3' : 'MSG-2',
      result,
      args,
    );
  const first = nextForm({ ...call, answers: [] });
  const expected = answers.map((name, at) => answerOf(name, order.call, first + at));
  return returned(call.answeredWithdrawn ? 'FORM-5' : 'FORM-4', result, { answers: expected });
}

function checkEnding(call: CallModel, args: Record<string, unknown> | undefined, outcome: Outcome): Problem {
  const { order } = call;
  const instead = (rule: RuleId, wanted: string): Problem => [
    rule,
    `must ${wanted}, but got ${show(outcome)}`,
  ];
  if (order.tool === 'unfit' || order.tool === 'unknown') {
    const code = order.tool === 'unfit' ? 'invalid_arguments' : 'unknown_tool';
    if (outcome.type === 'rejected' && outcome.code === code) return undefined;
    return instead(order.tool === 'unfit' ? 'CALL-2' : 'CALL-3', `be rejected as ${code}`);
  }
  if (outcome.type === 'rejected') return instead('CALL-2', 'be taken on, since its arguments fit');
  const phase = phaseOf({ ...call, ended: undefined });
  if (phase === 'running') return instead('END-2', 'run until it is told to stop');
  if (phase === 'asking')
    return instead(
      call.answeredWithdrawn ? 'FORM-5' : 'FORM-4',
      `wait for the answer to form ${nextForm(call)}`,
    );
  if (order.tool === 'fail' || order.tool === 'refuse') {
    const [rule, type] =
      order.tool === 'fail' ? (['CALL-7', 'failed'] as const) : (['BEGUN-1', 'not_begun'] as const);
    // A long message may have been shortened to fit.
    const text = order.message ? '' : String(args?.message);
    if (outcome.type === type && outcome.message.includes(text)) return undefined;
    return instead(rule, `end as ${type}, with its message`);
  }
  return outcome.type === 'result'
    ? checkResult(call, args, outcome.result)
    : instead('CALL-6', 'give a result');
}

/** What is wrong, if anything, with the way that a call ended. */
export function judgeOutcome(
  call: CallModel,
  args: Record<string, unknown> | undefined,
  outcome: Outcome,
): Fault | undefined {
  const found = checkEnding(call, args, outcome);
  return found && new Fault('provider-results', found[0], `${nameOf(call)} ${found[1]}`);
}

export const hasCounter = ({ order }: CallModel) => ['count', 'unfit', 'wait'].includes(order.tool);

/** What is wrong, if anything, with a call's counter. A call that was ended once admitted may have run or not. */
export function judgeCounter(call: CallModel, hasRun: boolean, count: unknown): Fault | undefined {
  const { order, admitted, ended } = call;
  const seen = `its counter is ${show(count)}`;
  const ran = (rule: RuleId, problem: string) =>
    new Fault('provider-runs-once', rule, `${nameOf(call)} ${problem}: ${seen}`);
  if (!admitted) {
    if (count === 0) return undefined;
    if (order.tool === 'unfit') return ran('CALL-1', 'ran with unfit arguments');
    return ran(
      ended ? 'END-1' : 'CALL-4',
      ended ? 'ran, but was ended before admission' : 'ran before admission',
    );
  }
  if (order.tool === 'wait' && !ended) {
    if (count === 0) return undefined;
    return new Fault('provider-stops', 'END-2', `${nameOf(call)} was stopped, but never ended: ${seen}`);
  }
  return count === 1 || (count === 0 && !hasRun) ? undefined : ran('CALL-6', 'did not run exactly once');
}

/** What the host has seen of a call by the time that it is reconciled. */
interface Evidence {
  readonly outcome: Outcome['type'] | undefined;
  /** It sent something that only a tool that has started can. */
  readonly hasSpoken: boolean;
  readonly count: unknown;
}

/** What is wrong, if anything, with what `reconciled` says of a call. */
export function judgeAccount(call: CallModel, ran: string | undefined, seen: Evidence): Fault | undefined {
  const { order, admitted } = call;
  const wrong = (rule: RuleId, truth: string) =>
    new Fault('provider-results', rule, `${nameOf(call)} ${truth}, but was reconciled as ${ran}`);
  // A rejected call may have been forgotten.
  if (isRefused(order)) return ran === 'yes' ? wrong('REC-3', 'could not run') : undefined;
  if (!admitted || seen.outcome === 'not_begun')
    return ran === 'no' ? undefined : wrong('REC-3', 'never began');
  const isDone = seen.outcome !== undefined || (order.tool === 'count' && seen.count === 1);
  if (ran === 'no' && order.tool !== 'refuse' && (isDone || seen.hasSpoken))
    return wrong('REC-3', 'had begun');
  if (ran === 'maybe' && seen.outcome !== undefined) return wrong('REC-4', 'had ended');
  if (ran === 'yes' && order.tool === 'count' && seen.count === 0) return wrong('REC-3', 'never ran');
  return undefined;
}
