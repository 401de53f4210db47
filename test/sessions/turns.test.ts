import assert from 'node:assert/strict';
import { test } from 'node:test';
import { aborted, deferred, failureOf } from '../rig.js';
import { accept, eventOf, eventsUntil, sessionRig, typesOf } from './rig.js';

const say = async (client, text) => client.getTurn((await client.prompt(text)).turnId, { wait: true });

test('with no model, slash commands list and call the tools', async (t) => {
  const { client, runs } = await sessionRig(t);
  assert.match((await say(client, '/tools')).text, /^\/echo - The echo tool/m);
  assert.equal((await say(client, '/echo {"a": 1}')).text, '{"a":1}');
  assert.match((await say(client, '/echo {oops')).text, /Nothing was called/);
  assert.match((await say(client, '/nope')).text, /^nope: /);
  assert.match((await say(client, 'hello')).text, /No model is set up/);
  assert.deepEqual(runs, ['echo']);
});

test('a session runs one turn at a time, others run beside it, and its form is answered meanwhile', async (t) => {
  const { client, attach, runs } = await sessionRig(t);
  await client.prompt('/ask', { turnId: 'a' });
  const { interactionId, turnId } = await eventOf(client, 'interaction_request');
  assert.equal((await failureOf(client.prompt('/echo'))).code, 'turn_in_progress');
  await client.prompt('/ask', { turnId: 'a' });
  assert.equal((await say(await attach({ id: 'other' }), '/echo')).stopReason, 'end_turn');
  await client.answer(interactionId, accept('x'));
  assert.equal((await client.getTurn(turnId, { wait: true })).stopReason, 'end_turn');
  await client.prompt('/ask', { turnId: 'a' });
  assert.deepEqual([runs, (await client.snapshot()).turn], [['ask', 'echo'], null]);
});

test('cancel names its turn, can be repeated, and can come before the prompt', async (t) => {
  const { client, runs } = await sessionRig(t);
  await client.cancel({ turnId: 'early' });
  await client.prompt('/echo', { turnId: 'early' });
  assert.equal((await client.getTurn('early')).stopReason, 'cancelled');
  await client.prompt('/hang', { turnId: 'a' });
  await eventOf(client, 'call_progress');
  assert.equal((await client.cancel({ turnId: 'early' })).cancelled, false);
  assert.equal((await client.snapshot()).turn.turnId, 'a');
  assert.deepEqual(await client.cancel(), { turnId: 'a', cancelled: true });
  assert.deepEqual(await client.cancel(), { turnId: null, cancelled: false });
  const ended = await eventsUntil(client, (event) => event.type === 'turn_ended' && event.turnId === 'a');
  assert.deepEqual([typesOf(ended).slice(-2), runs], [['call_ended', 'turn_ended'], ['hang']]);
});

test('a turn that ignores its cancel is left behind, and can say and call nothing more', async (t) => {
  const stubborn = deferred();
  const { client, clock, runs } = await sessionRig(t, {
    runTurn: (turn) =>
      aborted(turn.signal)
        .then(() => stubborn.resolve(turn))
        .then(() => new Promise(() => {})),
  });
  const { turnId } = await client.prompt('go');
  const cancelling = client.cancel();
  const turn = await stubborn.promise;
  await client.snapshot();
  clock.fire('withdrawal');
  await cancelling;
  turn.emitText('late');
  assert.equal((await failureOf(turn.call('echo'))).ran, 'no');
  const { text, stopReason } = await client.getTurn(turnId);
  assert.deepEqual([text, stopReason, runs], ['', 'cancelled', []]);
});

test('a turn gets its model, its history and tools that outlast a change; a throw ends only that turn', async (t) => {
  const rig = await sessionRig(t, {
    models: ['small', 'large'],
    async runTurn({ prompt, model, history, call, emitText }) {
      if (prompt === 'throw') throw new Error('no luck');
      await rig.provider.setTools([]);
      emitText(
        JSON.stringify([
          model,
          history.map((past) => past.stopReason),
          (await call('echo', { a: 1 })).structuredContent,
        ]),
      );
    },
  });
  assert.equal((await say(rig.client, 'throw')).error.message, 'no luck');
  assert.equal((await rig.client.setModel('large')).revision, 1);
  assert.deepEqual(JSON.parse((await say(rig.client, 'go')).text), ['large', ['error'], { a: 1 }]);
});

test('a failed model switch is an event, and changes nothing', async (t) => {
  const { client } = await sessionRig(t, { checkModel: () => Promise.reject(new Error('out of credit')) });
  assert.equal((await failureOf(client.setModel('large'))).code, 'model_switch_failed');
  assert.match((await eventOf(client, 'model_switch_failed')).message, /out of credit/);
  assert.equal((await client.snapshot()).config.revision, 0);
});
