// Holds requests, grants and the audit trail to the model, while all is at rest.
import { isDeepStrictEqual } from 'node:util';
import type { AuditEntry, Grant } from '#protocol';
import { checkReconciledEntry } from './check-durable.js';
import type { Call } from './facts.js';
import type { Model } from './model.js';
import { flawOfAccount, flawOfForm, flawOfPermission, groundsOf, hasConsent, isTheReply } from './rules.js';
import type { Stage } from './stage.js';

/** What needs no reading of the server, and so holds even while its disk is failing. */
export function checkFacts(model: Model, call: Call): void {
  const name = `call ${call.plan.call}`;
  if (call.starts > 0 && !hasConsent(call)) model.fail('consent', `${name} ran on a yes that was refused`);
  const untrue = call.told && flawOfAccount(model, call, call.told);
  if (untrue) model.fail('true-account', `as its caller was told, ${name} ${untrue}`);
  const flaw = flawOfPermission(call);
  if (flaw) model.fail('one-answer', `the permission request of ${name} ${flaw}`);
  for (const [at, form] of call.forms.entries()) {
    const isOwed =
      !model.isApart && call.act && !form.got && form.replies.some(({ fate }) => fate === 'done');
    const wrong = isOwed ? 'was answered, and its tool still waits' : flawOfForm(form);
    if (wrong) model.fail('one-answer', `form ${at} of ${name} ${wrong}`);
  }
}

/** `waiting` has the ids of the requests in the inbox. */
export function checkWaiting(model: Model, call: Call, waiting: ReadonlySet<string>): void {
  const name = `call ${call.plan.call}`;
  for (const { id = '', replies, handler, resolution } of [call.permission, ...call.forms]) {
    const isWaiting = waiting.has(id);
    if (isWaiting && (resolution || replies.some(({ fate, wasLate }) => fate === 'done' || wasLate)))
      model.fail('one-answer', `a request of ${name} still waits, and was said to be over`);
    if (handler && !isWaiting)
      model.fail('forms', `the host's handler still shows a request of ${name} that is over`);
    if (
      isWaiting &&
      model.setup.handlers &&
      !handler &&
      !replies.some(({ approver }) => approver.startsWith('app'))
    )
      model.fail('forms', `the host's handler is not shown a request of ${name}`);
  }
  const last = call.forms.at(-1);
  if (last && !model.isApart && (call.act !== undefined && !last.got) !== waiting.has(last.id ?? ''))
    model.fail('forms', `the inbox and the tool of ${name} disagree on whether its form is open`);
}

/** An entry has the outcome of its call's own record, and has none sooner. */
function flawOfOutcome(
  { life, callId = '', starts, ending }: Call,
  { outcome }: AuditEntry,
): string | undefined {
  if (outcome?.ran === 'no' && starts > 0 && ending !== 'refused')
    return 'says that a tool which ran did not';
  if (life.isGone) return outcome ? undefined : 'has no outcome, and its session is gone';
  const record = life.records.get(callId);
  if (!record) return undefined;
  const { state, endedAt: at, error } = record;
  const due = state === 'running' ? undefined : { at, state, ran: error?.ran ?? 'yes', code: error?.code };
  const found = outcome && { at: outcome.at, state: outcome.state, ran: outcome.ran, code: outcome.code };
  return isDeepStrictEqual(found, due)
    ? undefined
    : `has the outcome ${JSON.stringify(found)}, not ${JSON.stringify(due)}`;
}

function flawOfArgs(
  call: Call,
  { args, argsDropped, outcome }: AuditEntry,
  model: Model,
): string | undefined {
  const isExcused =
    args === undefined &&
    (!outcome || (argsDropped && (model.had('outage', call.moment) || model.had('restart', call.moment))));
  return isExcused || isDeepStrictEqual(args, call.args) ? undefined : 'has other arguments';
}

/** The entry of a call that ended, or was cut off, before anything had decided on it. */
const isUndecided = ({ decision, by, reason }: AuditEntry) =>
  decision === 'deny' && by === 'nobody' && reason?.endsWith('before it was decided');

function flawOfEntry(call: Call, entry: AuditEntry): string | undefined {
  const { decision, by, tool, sessionId } = entry;
  if (tool !== call.plan.tool || sessionId !== call.life.name) return 'names another tool or session';
  if (decision === 'deny' && call.starts > 0) return 'is a denial, and the tool ran';
  const wasAsked = by === 'person' || by === 'timeout' || by === 'nobody';
  const grounds = groundsOf(call.plan.tool, call.judged);
  if (!isUndecided(entry) && !grounds.includes(wasAsked ? 'ask' : `${decision} by ${by}`))
    return `is ${decision} by ${by}, not ${grounds}`;
  if (by === 'person')
    return isTheReply(call.permission, entry) ? undefined : 'is not the reply that counted';
  const wasDecided = call.permission.replies.some(({ fate }) => fate === 'done');
  return wasDecided || (wasAsked && decision === 'allow')
    ? `is ${decision} by ${by}, not a person's`
    : undefined;
}

export function checkAudit(model: Model, trail: readonly AuditEntry[]): void {
  const known = new Set<AuditEntry>();
  for (const call of model.calls.values()) {
    const name = `call ${call.plan.call}`;
    const [entry, ...more] = trail.filter(({ invocationId }) => invocationId === call.judged?.invocationId);
    const wasDecided =
      call.permission.replies.some(({ fate }) => fate === 'done') && model.lostWritesAt < call.moment;
    const wasDenied =
      call.life.records.get(call.callId ?? '')?.error?.code === 'denied' && call.isAcknowledged;
    const wasCutOff = call.permission.resolution !== undefined && model.lostWritesAt < call.moment;
    if (!entry && (call.starts > 0 || wasDecided || wasDenied || wasCutOff))
      model.fail('audit', `${name} was decided, and has no entry`);
    if (more.length > 0) model.fail('audit', `${name} has ${more.length + 1} entries`);
    if (!entry) continue;
    known.add(entry);
    checkReconciledEntry(model, call, entry);
    model.reach(`audit ${entry.by}`);
    const flaw = flawOfEntry(call, entry) ?? flawOfOutcome(call, entry) ?? flawOfArgs(call, entry, model);
    if (flaw) model.fail('audit', `the entry of ${name} ${flaw}`);
  }
  // A crash can come between the storing of a call and its policy, which is where the model learns its id.
  const isExplained = (entry: AuditEntry) =>
    known.has(entry) || entry.revoked !== undefined || (isUndecided(entry) && model.had('restart', 0));
  if (!trail.every(isExplained)) model.fail('audit', 'there is an entry for a call that nobody made');
}

export function checkGrants({ model, grants: listed }: Stage, grants: readonly Grant[]): void {
  const calls = [...model.calls.values()];
  const held = grants.map((grant) => {
    const isSource = ({ approver, value }: Call['permission']['replies'][number]) =>
      approver === grant.approver && value === grant.scope;
    const call = calls.find(({ permission }) => permission.replies.some(isSource));
    const life = grant.scope === 'session' ? call?.life : undefined;
    if (!call?.judged || grant.tool !== call.plan.tool || grant.sessionId !== life?.name)
      return model.fail('consent', `there is a grant for ${grant.tool} that nobody gave`);
    if (life?.isGone) model.fail('consent', `a grant for ${grant.tool} has outlived its session`);
    const register = model.grant(call.plan.tool, call.judged.edition, life);
    if (!listed.some((one) => one.grant.id === grant.id)) listed.push({ grant, register });
    return register;
  });
  if (new Set(held).size < held.length) model.fail('consent', 'two grants cover the same');
  for (const [key, register] of model.grants) {
    const isHeld = held.includes(register);
    if (register.observe(isHeld)) continue;
    if (isHeld) model.fail('consent', `the grant for ${key} is held, though it was refused or revoked`);
    else model.fail('kept', `the grant for ${key} is lost`);
  }
}
