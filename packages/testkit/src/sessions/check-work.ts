// Holds the records of a session's calls and turns to the model, while all is at rest.
import { isDeepStrictEqual } from 'node:util';
import type { CallRecord, CallSummary, SessionClient, TurnRecord } from 'capbroker/client';
import { checkSurvival } from './check-durable.js';
import type { Call, Life, TurnFacts } from './facts.js';
import type { Model } from './model.js';
import { flawOfAccount, RETAIN } from './rules.js';

/** How long `retain` may spare a call for a reader, and then take to look at it again. */
const GRACE_MS = 10_500;

const outcomeOf = ({ state, error, endedAt }: CallSummary) => ({ state, error, endedAt });

function checkRecord(model: Model, call: Call, record: CallRecord): void {
  const name = `call ${call.plan.call}`;
  const { state, dropped, result, error, args, tool, turnId } = record;
  const isUnstored = args === null && (dropped || model.had('outage', call.moment));
  if (
    tool !== call.plan.tool ||
    (!isUnstored && !isDeepStrictEqual(args, call.args)) ||
    turnId !== call.turn?.turnId
  )
    model.fail('kept', `the record of ${name} has another tool, turn or arguments`);
  if (dropped && (args !== null || result))
    model.fail('retention', `${name} is dropped, and still has its values`);
  if (state === 'running') {
    const isWaiting =
      call.act !== undefined ||
      (call.starts === 0 && call.permission.id !== undefined && !call.permission.resolution);
    if ((!isWaiting && !model.isApart) || call.mustEnd || call.turn?.isOver)
      model.fail('calls-end', `${name} is running with nothing to wait for`);
    return;
  }
  if (call.act && !model.isApart)
    model.fail('nothing-left', `${name} has ended, and its tool was not told to stop`);
  if ((state === 'failed') !== (error !== undefined) || (!error && !result && !dropped))
    model.fail('true-account', `${name} is ${state}, without the outcome for that`);
  const flaw = flawOfAccount(model, call, record);
  if (flaw) model.fail('true-account', `by its record, ${name} ${flaw}`);
}

function checkRetention(model: Model, life: Life, { callId, dropped, endedAt }: CallSummary): void {
  const { retain } = model.setup;
  const name = `call ${life.owners.get(callId)?.plan.call}`;
  const overMs = endedAt === undefined ? -1 : model.clock.now() - endedAt - RETAIN.days.days * 86_400_000;
  if (dropped && (retain === 'all' || endedAt === undefined || (retain === 'days' && overMs < 0)))
    model.fail('retention', `${name} was dropped too soon`);
  if (!dropped && retain === 'days' && overMs > GRACE_MS)
    model.fail('retention', `${name} was kept too long`);
  if (dropped) model.reach('record dropped');
}

export async function checkCalls(
  model: Model,
  life: Life,
  client: SessionClient,
  listed: readonly CallSummary[],
) {
  for (const summary of listed) {
    const { callId } = summary;
    const before = life.records.get(callId);
    const isFresh =
      before?.state === summary.state &&
      before.dropped === summary.dropped &&
      before.reconciled?.at === summary.reconciled?.at &&
      !model.had('restart', model.moment);
    const record = isFresh ? before : await client.getCall(callId);
    const call = life.owners.get(callId) ?? model.callOf(record.args);
    life.records.set(callId, record);
    if (
      !isDeepStrictEqual(outcomeOf(summary), outcomeOf(record)) ||
      (before && before.state !== 'running' && !isDeepStrictEqual(outcomeOf(before), outcomeOf(record)))
    )
      model.fail('true-account', `call ${call?.plan.call} has had two outcomes`);
    checkRetention(model, life, summary);
    if (!call) continue;
    model.own(call, callId);
    call.isAcknowledged = true;
    checkSurvival(model, call, record, before);
    checkRecord(model, call, record);
  }
  for (const call of model.calls.values()) {
    if (call.life !== life || listed.some(({ callId }) => life.owners.get(callId) === call)) continue;
    if (call.isAcknowledged || call.starts > 0) model.fail('kept', `call ${call.plan.call} has no record`);
  }
}

/** Past `retain.bytes`, only the call that ended last may stay, and those that a reader may still want. */
export function checkRetainedBytes(model: Model): void {
  const records = [...model.lives.values()].flatMap((life) =>
    life.isGone ? [] : [...life.records.values()],
  );
  const kept = records.filter(
    ({ dropped, endedAt = Infinity }) => !dropped && model.clock.now() - endedAt > GRACE_MS,
  );
  const bytes = kept.reduce((sum, { args, result }) => sum + JSON.stringify([args, result]).length, 0);
  if (model.setup.retain === 'bytes' && kept.length > 1 && bytes > 1.1 * RETAIN.bytes.bytes)
    model.fail('retention', `${kept.length} old calls are kept, past retain.bytes`);
}

function flawOfTurn(model: Model, life: Life, facts: TurnFacts, record: TurnRecord, isRunning: boolean) {
  const { state, stopReason, content, error } = record;
  const wasRestarted = model.had('restart', facts.moment);
  const isWhole = (kept: string, said: string) =>
    kept === said || model.had('outage', facts.moment) || (wasRestarted && said.startsWith(kept));
  if (!isDeepStrictEqual(content, [{ type: 'text', text: facts.prompt }])) return 'has another prompt';
  if (!isWhole(record.text, facts.text) || !isWhole(record.thought, facts.thought))
    return 'has other words than it said';
  if (state === 'running') {
    const mayBeStopping =
      facts.isStubborn && !facts.ending && (facts.isCancelled || life.doomedAt >= facts.moment);
    return !facts.isOver && (isRunning || mayBeStopping) ? undefined : 'is still running';
  }
  if (isRunning) return 'has ended, and was not told to stop';
  if (error?.reason === 'host_restarted')
    return wasRestarted ? undefined : 'tells of a restart that never was';
  const mayBeCancelled = facts.isCancelled || life.doomedAt >= facts.moment;
  return stopReason === facts.ending || (stopReason === 'cancelled' && mayBeCancelled)
    ? undefined
    : `ended as ${stopReason}`;
}

/** `running` is the turn whose `runTurn` is at work, and has not been told to stop. */
export function checkTurns(
  model: Model,
  life: Life,
  records: readonly TurnRecord[],
  running: TurnFacts | undefined,
) {
  for (const facts of life.turns.values()) {
    const record = records.find(({ turnId }) => turnId === facts.turnId);
    const isOwed = facts.starts > 0 || (facts.isAcknowledged && !facts.isCancelled);
    if (!record && isOwed) model.fail('kept', `turn ${facts.turnId} has no record`);
    const flaw = record && flawOfTurn(model, life, facts, record, facts === running);
    if (flaw) model.fail('turns', `turn ${facts.turnId} of ${life.name} ${flaw}`);
    facts.isOver = record?.state === 'ended';
  }
}
