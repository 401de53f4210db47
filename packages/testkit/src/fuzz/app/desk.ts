import type { Call, Permission, Policy, Sink } from 'capbroker/host';
import type { AnswerInput, AuditEntry } from '#protocol';
import type { AppCall, Prompt } from './call.js';
import { SHOWN } from './run.js';
import type { StepOf } from './transcript.js';
import { verdictFor } from './verdict.js';
import type { World } from './world.js';

type Place = 'call' | 'session' | 'host';
type Reply = StepOf<'reply'>['with'];

/** Whose handlers must be given this call's prompts, if anyone's. */
export function placeOf({ setup }: World, call: AppCall): Place | undefined {
  if (call.has('own_handlers')) return 'call';
  if (call.step.session === 's1') return 'session';
  return setup.handlers ? 'host' : undefined;
}

export function deny(
  call: AppCall,
  ruling: Partial<AuditEntry>,
  telling?: Parameters<AppCall['doom']>[1],
): void {
  call.rulings.push({ decision: 'deny', ...ruling });
  call.doom('denied', telling);
}

/** What an ill-typed app might return. */
const junk = () => JSON.parse('{ "decision": "maybe", "action": "accept", "values": { "word": 7 } }');

export function policyOf(world: World): Policy {
  return ({ args }) => {
    const call = world.callOf(args);
    if (!call) return 'deny';
    if (!call.verdict?.consultsPolicy) call.flag('permissions', 'the policy was consulted, and has no say');
    const isFrozen =
      typeof args === 'object' && Object.values(args ?? {}).every(Object.isFrozen) && Object.isFrozen(args);
    if (!isFrozen) call.flag('permissions', 'the policy could edit its arguments');
    world.spring('policy', call);
    const end = (ok: boolean) => {
      const said = ok ? call.step.policy : 'throw';
      call.pass('policy');
      if (said === 'junk') return junk().decision;
      if (said !== 'throw') return said;
      const cause = new Error('the policy broke');
      call.verdict = verdictFor(world.setup, { ...call.step, policy: said }, `${call.provider}`);
      deny(call, { by: 'policy' }, { quotes: cause.message, cause });
      throw cause;
    };
    return call.has('slow_policy') ? call.hold('policy', end) : end(true);
  };
}

export function journalOf(world: World): (call: Call) => Promise<void> {
  return async ({ args }) => {
    const call = world.callOf(args);
    if (!call) return;
    if (call.verdict?.decision !== 'allow' && !call.passed.has('permission'))
      call.flag('permissions', 'its journal was told of an admission that nobody allowed');
    world.spring('journal', call);
    const end = (ok: boolean) => {
      if (ok) return call.pass('journal');
      const cause = new Error('the journal broke');
      call.doom('store_failed', { quotes: cause.message, cause });
      throw cause;
    };
    await (call.has('slow_journal') ? call.hold('journal', end) : end(true));
  };
}

/** Opens a prompt. One that is not stubborn closes when its signal aborts. */
function open<Value>(
  world: World,
  call: AppCall,
  place: Place,
  shown: Pick<Prompt, 'signal' | 'kind' | 'question'>,
  answer: (how: Reply) => Value,
): Promise<Value> {
  world.note('host', 'caller', `open ${shown.question?.message ?? shown.kind} (call ${call.step.call})`);
  call.expect('forms', 'whose handler was asked', place, placeOf(world, call));
  if (call.openPrompt || call.outcome) call.flag('forms', 'a prompt opened beside another, or after its end');
  return new Promise<Value>((resolve, reject) => {
    const close = () => call.prompts.splice(call.prompts.indexOf(prompt) >>> 0, 1).length > 0;
    const reply = (how: Reply) => {
      close();
      if (shown.signal.aborted) resolve(junk());
      else resolve(Promise.resolve(how).then(answer));
    };
    const prompt: Prompt = { ...shown, isAbandoned: false, reply };
    const onAbort = () => {
      if (!call.has('stubborn') && close()) reject(shown.signal.reason);
      world.spring('prompt_aborted', call);
    };
    call.prompts.push(prompt);
    if (shown.signal.aborted) onAbort();
    else shown.signal.addEventListener('abort', onAbort);
    world.spring('prompt', call);
  });
}

function permit(call: AppCall, how: Reply, surface: Place): Permission {
  const cause = new Error('the prompt broke');
  if (how === 'throw' || how === 'junk') {
    deny(call, { by: 'nobody', reason: 'failed' }, how === 'throw' ? { quotes: cause.message, cause } : {});
    if (how === 'throw') throw cause;
    return junk();
  }
  const by = call.step.seed & 8 ? 'connector' : undefined;
  const who = { approver: `person ${call.step.call}`, surface, by, reason: 'just so' } as const;
  if (how === 'no') {
    deny(call, { ...who, by: by ?? 'person' }, { quotes: `${who.approver} (${who.reason})` });
    return { decision: 'deny', scope: 'always', ...who };
  }
  const scope = how === 'session' && !call.step.session ? 'once' : how;
  call.rulings.push({ decision: 'allow', scope, ...who, by: by ?? 'person' });
  call.pass('permission');
  return { decision: 'allow', scope: how, ...who };
}

function fillIn(call: AppCall, question: Prompt['question'], how: Reply): AnswerInput {
  if (how === 'throw') {
    const cause = new Error('the form broke');
    call.doom('interaction_failed', { quotes: cause.message, cause });
    throw cause;
  }
  if (how === 'junk') {
    call.doom('invalid_answer');
    return { ...junk(), action: 'maybe' };
  }
  if (how === 'no') {
    question?.answers.push({ action: 'decline' });
    return { action: 'decline' };
  }
  const values: Record<string, string> = question?.kind === 'url' ? {} : { word: `${question?.message}` };
  const parsed = question?.kind === 'schema' ? { note: null, count: 3 } : {};
  question?.answers.push({ action: 'accept', values: { ...values, ...JSON.parse(JSON.stringify(parsed)) } });
  return { action: 'accept', values };
}

/** The handlers of one place where a person can be asked. */
export function sinkAt(world: World, place: Place): Sink {
  return {
    onPermission({ args }, { signal }) {
      const call = world.callOf(args);
      if (!call) return { decision: 'deny' };
      if (call.verdict?.decision !== 'ask' || call.passed.has('permission'))
        call.flag('permissions', 'a person was asked, though it was already decided');
      return open(world, call, place, { signal, kind: 'permission', question: undefined }, (how) =>
        permit(call, how, place),
      );
    },
    onInteraction({ message, fields, url, requester }, { signal, invocationId, sessionId, tool }) {
      const call = [...world.calls.values()].find((one) => one.invocationId === invocationId);
      if (!call) throw new Error('This form is of no call.');
      const { provider, step } = call;
      // The tool may have withdrawn it since.
      const question = call.run?.questions.find((one) => one.message === message);
      const origin = [{ name: provider, provider, tool: step.tool }, step.session, step.tool];
      call.expect('forms', 'who asks', [requester, sessionId, tool], origin);
      if (question)
        call.expect('forms', message, { fields: fields.map(({ name }) => name), url }, SHOWN[question.kind]);
      const asked = question ?? {
        message,
        kind: fields.length > 0 ? 'fields' : 'url',
        withdrawal: new AbortController(),
        answers: [],
      };
      return open(world, call, place, { signal, kind: 'interaction', question: asked }, (how) =>
        fillIn(call, asked, how),
      );
    },
  };
}
