// An editor and Slack have told of a call's first outcome, and say nothing more when it is cleared up.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { acpRig } from '../acp/rig.js';
import { deferred } from '../rig.js';
import { eventOf, TARGET_FORM } from '../sessions/rig.js';
import { slackRig } from '../ui/slack-rig.js';

/** `late` goes on in spite of a cancel, until `finish`. `next` asks, and so keeps the next turn open. */
function lateTools() {
  const [began, finish] = [deferred(), deferred()];
  const tools = [
    { name: 'late', run: () => began.resolve() ?? finish.promise },
    { name: 'next', run: (_args, ctx) => ctx.ask(TARGET_FORM) },
  ];
  return { tools, began: began.promise, finish: () => finish.resolve('paid') };
}

/** Clears `late` up while the form of `next` is open, and then declines that. */
async function clearUp(client, finish) {
  const { interactionId } = await eventOf(client, 'interaction_request');
  finish();
  await eventOf(client, 'call_reconciled');
  await client.answer(interactionId, { action: 'decline' });
}

test("an editor's next turn is undisturbed by call_reconciled", async (t) => {
  const { tools, began, finish } = lateTools();
  const { session, other, heard } = await acpRig(t, { tools });
  const first = session.prompt('/late');
  await began;
  session.cancel();
  assert.equal((await first).stopReason, 'cancelled');
  const { toolCallId } = heard.splice(0).find(({ is }) => is === 'tool_call');
  const second = session.prompt('/next');
  await clearUp(other, finish);
  assert.equal((await second).stopReason, 'end_turn');
  assert.deepEqual(
    heard.filter((update) => update.toolCallId === toolCallId),
    [],
  );
});

test("a Slack thread's next turn is undisturbed by call_reconciled", async (t) => {
  const { tools, began, finish } = lateTools();
  const { say, next, overview, calls } = await slackRig(t, { tools });
  await say('/late', '1.0');
  await began;
  await say('cancel', '1.1', { thread_ts: '1.0' });
  await next('chat.postMessage');
  await say('/next', '1.2', { thread_ts: '1.0' });
  await next('chat.postMessage', /p\/next asks/);
  await clearUp(overview.session('slack:C1:1.0'), finish);
  await Promise.all([next('chat.update', /Declined/), next('chat.postMessage', /decline/)]);
  assert.equal(calls.filter(({ method }) => method === 'chat.postMessage').length, 3);
});
