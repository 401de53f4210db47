import type { AnswerInput } from '#protocol';
import { type Call, type Reply, type Request, textOf } from './facts.js';
import type { Fate } from './register.js';
import { isValid } from './rules.js';
import type { Stage } from './stage.js';
import type { SessionName, StepOf } from './transcript.js';

const ANSWERS: Record<StepOf<'answer'>['with'], AnswerInput> = {
  one: { action: 'accept', values: { word: 'one' } },
  two: { action: 'accept', values: { word: 'two' } },
  long: { action: 'accept', values: { word: textOf('long', 'large') } },
  decline: { action: 'decline' },
  invalid: { action: 'accept', values: { word: 7 } },
};

interface Replying<Value> {
  readonly step: StepOf<'answer' | 'decide'>;
  readonly call: Call;
  readonly request: Request<Value>;
  readonly value: Value;
  readonly isValid: boolean;
  /** Called as it is sent. What it returns is told the fate. */
  onSent?(): (fate: Fate) => void;
  send(session: SessionName, id: string, approver: string): Promise<unknown>;
}

function reply<Value>(
  stage: Stage,
  { step, call, request, value, isValid, onSent, send }: Replying<Value>,
): boolean {
  const { model } = stage;
  const { moment } = model;
  const { by, astray, lost } = step;
  const { id, handler } = request;
  const given: Reply<Value> = { value, approver: `${by} ${model.moment}`, fate: 'sent' };
  if (by === 'app') {
    if (!handler || !isValid) return false;
    const end = onSent?.();
    request.replies.push(given);
    request.handler = undefined;
    handler(given);
    // A handler is never told whether its reply came first.
    model.atRest.push(() => end?.('unknown'));
    return true;
  }
  if (id === undefined) return false;
  const { life } = call;
  const session = astray ? (life.name === 's' ? 't' : 's') : life.name;
  const isForgotten = () => astray || life.isGone || life.doomedAt >= 0 || model.setup.retain !== 'all';
  const expects = [
    'already_resolved',
    'unknown_interaction',
    ...(astray || life.isGone ? ['unknown_session'] : []),
  ];
  const sending = {
    from: by,
    what: `${step.do} ${step.call}`,
    life,
    lost,
    expects: isValid ? expects : [...expects, 'invalid_answer'],
  };
  const end = astray || life.isGone ? undefined : onSent?.();
  if (!astray) request.replies.push(given);
  stage.send(
    sending,
    () => send(session, id, given.approver),
    (told, code) => {
      // A client of a durable server sends again what had no reply, and its first try may have counted.
      const mayBeSecond =
        model.setup.durable && (model.had('network', moment) || model.had('restart', moment));
      const fate = told === 'refused' && mayBeSecond && isValid && !astray ? 'unknown' : told;
      if (astray && fate === 'done')
        model.fail('answers', `a request of call ${step.call} was answered in another session`);
      if (code === 'unknown_interaction' && !isForgotten())
        model.fail('kept', `a form of call ${step.call} is unknown`);
      given.fate = fate;
      given.wasLate = code === 'already_resolved' || code === 'unknown_interaction';
      // With no reply, the server may yet be at work on it.
      if (fate === 'unknown') model.atRest.push(() => end?.(fate));
      else end?.(fate);
    },
  );
  return true;
}

export function answerForm(stage: Stage, step: StepOf<'answer'>): boolean {
  const call = stage.model.calls.get(step.call);
  const request = call?.forms[step.form];
  if (!call || !request) return false;
  const value = ANSWERS[step.with];
  return reply(stage, {
    step,
    call,
    request,
    value,
    isValid: isValid(value),
    send: (session, id, approver) => stage.client(step.by, session).answer(id, value, { approver }),
  });
}

export function decidePermission(stage: Stage, step: StepOf<'decide'>): boolean {
  const { model } = stage;
  const call = model.calls.get(step.call);
  if (!call?.judged) return false;
  const { plan, life, judged } = call;
  const value = step.with;
  const response = value === 'deny' ? value : { decision: 'allow' as const, scope: value };
  const grant = () =>
    model.grant(plan.tool, judged.edition, value === 'session' ? life : undefined).begin(true);
  return reply(stage, {
    step,
    call,
    request: call.permission,
    value,
    isValid: true,
    onSent: value === 'session' || value === 'always' ? grant : undefined,
    send: (session, id, approver) =>
      stage.client(step.by, session).respondToPermission(id, response, { approver }),
  });
}

export function revokeGrant(stage: Stage, step: StepOf<'revoke'>): boolean {
  const listed = stage.grants[step.grant];
  if (!listed) return false;
  const end = listed.register.begin(false);
  const sending = { from: 'ann', what: `revoke ${step.grant}`, expects: ['unknown_grant'] };
  stage.send(
    sending,
    () => stage.overview.revokeGrant(listed.grant.id),
    (fate, code) =>
      // The host lets go of a grant first, so one whose removal cannot be stored yet is still revoked.
      end(fate === 'refused' && code !== 'unknown_grant' ? 'unknown' : fate),
  );
  return true;
}
