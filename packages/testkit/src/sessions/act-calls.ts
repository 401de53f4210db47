import { CapabilityError, type ToolResult } from '#protocol';
import { type Call, type Outcome, textOf } from './facts.js';
import { learnOfForm, learnOfPermission } from './learn.js';
import { flawOfAccount } from './rules.js';
import type { Stage } from './stage.js';
import type { StepOf } from './transcript.js';

/** Checks what a caller's own promise comes to. */
function hear(stage: Stage, call: Call, who: string, promise: Promise<ToolResult>): void {
  const { model } = stage;
  const { puppets } = stage.server;
  const name = `call ${call.plan.call}`;
  const take = (outcome: Outcome) => {
    if (who === 'app' && puppets.isDead) return;
    const how = outcome.error?.code ?? 'result';
    model.note('host', who, `${name} ends: ${how}`);
    model.reach(`${who === 'app' ? 'app' : 'run'} ${how}`);
    const flaw = flawOfAccount(model, call, outcome);
    if (flaw) model.fail('true-account', `as ${who} is told, ${name} ${flaw}`);
    if (call.sends === 1) call.told = outcome;
  };
  const onError = (error: unknown) => {
    if (!(error instanceof CapabilityError)) throw error;
    const { code, message, ran } = error;
    take({ error: { code, message, ran, reason: 'reason' in error ? String(error.reason) : undefined } });
  };
  stage.await(
    `${name} of ${who}`,
    promise.then((result) => take({ result }), onError),
  );
}

function post(stage: Stage, call: Call, { client: from, via, lost }: StepOf<'call' | 'repeat'>): void {
  const { model, network } = stage;
  const { plan, life, args, callId } = call;
  const client = stage.client(from, life.name);
  call.sends++;
  call.told = undefined;
  if (via === 'run') {
    network.losesReply = lost === true;
    const running = client.run(plan.tool, args, {
      callId,
      signal: call.caller.signal,
      onRequest(request) {
        const asker =
          'form' in request
            ? Number.parseInt(request.form.message, 10)
            : model.callOf(request.args)?.plan.call;
        if (asker !== plan.call)
          model.fail('answers', `the run of call ${plan.call} was shown a request of ${asker}`);
        if ('form' in request) learnOfForm(model, request);
        else learnOfPermission(model, request);
      },
    });
    hear(stage, call, from, running);
    return;
  }
  const id = callId ?? `own${plan.call}`;
  call.callId = id;
  const sending = { from, what: `call ${plan.call}`, life, lost, expects: ['call_id_in_use'] };
  stage.send(
    sending,
    () => client.call(plan.tool, args, { callId: id }),
    (fate, code) => {
      if (code === 'call_id_in_use' && life.owners.get(id) === call)
        model.fail('refusals', `call ${plan.call} was told that its own callId is another's`);
      if (fate !== 'done') return;
      call.isAcknowledged = true;
      model.own(call, id);
    },
  );
}

export function startCall(stage: Stage, plan: StepOf<'call'>): boolean {
  const { model, server } = stage;
  const { session, via, tool } = plan;
  const life = model.live(session);
  const running = via === 'turn' ? server.puppets.turns.get(session) : undefined;
  if (!life || stage.opening.has(session) || model.calls.has(plan.call) || (via === 'turn' && !running))
    return false;
  // A turn that ignored its cancel may be left over from an earlier session of this name.
  if (running && life.turns.get(running.facts.turnId) !== running.facts) return false;
  const isClients = via === 'call' || via === 'run';
  const call: Call = {
    plan,
    life,
    turn: running?.facts,
    args: { call: plan.call, text: textOf(`arguments ${plan.call}`, plan.size) },
    moment: running?.facts.moment ?? model.moment,
    at: model.clock.now(),
    caller: new AbortController(),
    callId: isClients && plan.id !== undefined ? `c${plan.id}` : undefined,
    sends: isClients ? 0 : 1,
    isAcknowledged: false,
    isCancelled: false,
    starts: 0,
    permission: { replies: [] },
    forms: [],
  };
  const { signal } = call.caller;
  model.calls.set(plan.call, call);
  if (isClients) post(stage, call, plan);
  else if (running) hear(stage, call, 'app', running.turn.call(tool, call.args, { signal }));
  else hear(stage, call, 'app', server.host.call(tool, call.args, { sessionId: session, signal }));
  return true;
}

/** A call that can still be named: its id is known, and its session is the one that has its name. */
function named({ model, opening }: Stage, number: number) {
  const call = model.calls.get(number);
  return call?.callId === undefined || call.life.isGone || opening.has(call.life.name)
    ? undefined
    : { call, callId: call.callId };
}

export function repeatCall(stage: Stage, step: StepOf<'repeat'>): boolean {
  const found = named(stage, step.call);
  // An id that the server chose is not a client's to send until the server has shown it.
  const isKnown =
    found && (['call', 'run'].includes(found.call.plan.via) || found.call.life.records.has(found.callId));
  if (!found || !isKnown) return false;
  post(stage, found.call, step);
  return true;
}

export function cancelCall(stage: Stage, step: StepOf<'cancel'>): boolean {
  const { by } = step;
  if (by === 'caller') {
    const call = stage.model.calls.get(step.call);
    if (!call || call.caller.signal.aborted) return false;
    call.isCancelled = true;
    call.caller.abort();
    return true;
  }
  const found = named(stage, step.call);
  if (!found) return false;
  const { callId, call } = found;
  const { life, isAcknowledged } = call;
  for (const other of stage.model.calls.values())
    if (other.life === life && other.callId === callId) other.isCancelled = true;
  const expects = isAcknowledged ? [] : ['unknown_call'];
  const request = () => stage.client(by, life.name).cancelCall(callId);
  stage.send({ from: by, what: `cancel ${step.call}`, life, expects }, request, (fate) => {
    if (fate === 'done' && isAcknowledged) call.mustEnd = true;
  });
  return true;
}

/** Asks for a call's record, and has the server hold its reply until the call has ended. */
export function awaitCall(stage: Stage, step: StepOf<'await'>): boolean {
  const { model } = stage;
  const found = named(stage, step.call);
  if (!found?.call.isAcknowledged) return false;
  const { call, callId } = found;
  const request = async () => {
    const record = await stage.client(step.client, call.life.name).getCall(callId, { wait: true });
    // It asks again every so often, and may by then be asking a later session of the same id.
    const flaw = !call.life.isGone && flawOfAccount(model, call, record);
    if (flaw) model.fail('true-account', `as one who waited for it is told, call ${step.call} ${flaw}`);
  };
  stage.send({ from: step.client, what: `await ${step.call}`, life: call.life }, request, () => {});
  return true;
}
