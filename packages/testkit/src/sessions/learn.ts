// Takes what events and snapshots say into the model.
import { isDeepStrictEqual } from 'node:util';
import type { PendingInteraction, PendingPermission, SessionEvent } from 'capbroker/client';
import { flawOfReconciliation } from './check-durable.js';
import type { Request } from './facts.js';
import type { Model } from './model.js';
import { flawOfAccount, groundsOf } from './rules.js';

function name(model: Model, request: Pick<Request<never>, 'id'>, id: string): void {
  if ((request.id ?? id) !== id) model.fail('one-answer', 'one request was raised twice');
  request.id = id;
}

export function learnOfForm(model: Model, { form, interactionId }: PendingInteraction): void {
  const request = model.formOf(form.message);
  if (request) name(model, request, interactionId);
  else model.fail('events', 'a form is shown that no tool asked for');
}

export function learnOfPermission(model: Model, { args, requestId, tool }: PendingPermission): void {
  const call = model.callOf(args);
  if (call?.plan.tool !== tool || !isDeepStrictEqual(call.args, args)) {
    model.fail('consent', 'a permission request shows another tool or other arguments than were sent');
    return;
  }
  name(model, call.permission, requestId);
  const grounds = groundsOf(call.plan.tool, call.judged);
  if (!grounds.includes('ask')) model.fail('consent', `call ${call.plan.call} asks, and should ${grounds}`);
}

/** Returns the call that the event is about, if that is known. */
export function learnOfEvent(model: Model, session: string, event: SessionEvent): number | undefined {
  const key = `${session} ${event.id}`;
  const earlier = model.events.get(key);
  if (earlier && !isDeepStrictEqual(earlier, event))
    model.fail(
      'events',
      `readers of ${session} disagree on event ${event.id}: ${earlier.type} and ${event.type}`,
    );
  model.events.set(key, event);
  if (!('callId' in event)) return undefined;

  if (event.type === 'call_started') {
    const call = model.callOf(event.args);
    if (call && isDeepStrictEqual(call.args, event.args)) model.own(call, event.callId);
    // Large arguments of the app's own call are left out if the store cannot take them.
    else if (!model.had('outage', 0)) model.fail('data', `event ${key} has arguments that nobody sent`);
  }
  const life = [...model.lives.values()].find((one) => one.name === session);
  const call = life && event.id > life.firstEventAfter ? life.owners.get(event.callId) : undefined;
  if (earlier || !call) return call?.plan.call;
  if (event.type === 'call_progress' && event.progress.message !== `call ${call.plan.call}`)
    model.fail('data', `call ${call.plan.call} has progress that its tool did not report`);
  if (event.type === 'interaction_request') learnOfForm(model, event);
  if (event.type === 'permission_request') learnOfPermission(model, event);
  if (event.type === 'interaction_request' || event.type === 'permission_request') {
    const request = 'form' in event ? model.formOf(event.form.message) : call.permission;
    if (request?.raisedBy) model.fail('one-answer', `a request of call ${call.plan.call} was asked twice`);
    if (request) request.raisedBy = event.id;
  }
  if (event.type === 'call_reconciled') {
    const untrue = call.reconciledBy ? 'is its second' : flawOfReconciliation(call, event);
    if (untrue) model.fail('reconciled', `a reconciliation of call ${call.plan.call} ${untrue}`);
    call.reconciledBy = event.id;
  }
  if (event.type === 'interaction_resolved' || event.type === 'permission_resolved') {
    const request =
      'requestId' in event ? call.permission : call.forms.find(({ id }) => id === event.interactionId);
    if (request?.resolution) model.fail('one-answer', `a request of call ${call.plan.call} ended twice`);
    if (request) request.resolution = event;
  }
  const flaw = event.type === 'call_ended' && flawOfAccount(model, call, event);
  if (flaw) model.fail('true-account', `by its event, call ${call.plan.call} ${flaw}`);
  return call.plan.call;
}
