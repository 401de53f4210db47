import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scratchFile } from '../command.js';
import { deferred, failureOf, nextEvent } from '../rig.js';
import { eventOf } from '../sessions/rig.js';
import { acpRig } from './rig.js';

const isPrompt = (line) => line.endsWith('/prompt');
const isStream = (line) => line.endsWith('/events');

test('a lost start reply neither fails the turn nor runs it twice', async (t) => {
  const { session, proxy, said, runs } = await acpRig(t);
  let lost = 0;
  proxy.fault = (line) =>
    isPrompt(line) && ++lost ? 'lose_reply' : isStream(line) && lost < 3 ? 'refuse' : undefined;
  assert.equal((await session.prompt('/echo {"n":1}')).stopReason, 'end_turn');
  assert.deepEqual([said(), runs], ['{"n":1}', ['echo']]);
});

test('a cancel stays owed through a lost start reply and failed requests, and stops exactly that turn', async (t) => {
  const { session, proxy, other, heard } = await acpRig(t);
  let cancels = 0;
  proxy.fault = (line) =>
    isPrompt(line)
      ? 'lose_reply'
      : isStream(line) || (line.endsWith('/cancel') && ++cancels < 3)
        ? 'refuse'
        : undefined;
  const prompt = session.prompt('/hang');
  await eventOf(other, 'call_progress');
  session.cancel();
  assert.equal((await prompt).stopReason, 'cancelled');
  assert.deepEqual(
    (await other.turns()).map(({ stopReason }) => stopReason),
    ['cancelled'],
  );
  assert.equal(heard.at(-1).status, 'failed');
});

test('a host that never says ends the prompt as outcome_unknown, and is paid a cancel when it is back', async (t) => {
  const { session, proxy, other, heard } = await acpRig(t, { patience: '1' });
  proxy.fault = (line) => (isPrompt(line) ? 'lose_reply' : 'refuse');
  const prompt = failureOf(session.prompt('/hang'));
  await eventOf(other, 'call_progress');
  assert.equal((await prompt).data.code, 'outcome_unknown');
  const count = heard.length;
  proxy.fault = () => undefined;
  assert.equal((await eventOf(other, 'turn_ended')).stopReason, 'cancelled');
  await session.close();
  assert.equal(heard.length, count);
});

test('dropped streams and gaps lose and repeat no text', async (t) => {
  const words = Array.from({ length: 120 }, (_, n) => `${n} `);
  const rig = await acpRig(t, {
    limits: { maxLogEvents: 10 },
    async runTurn(turn) {
      for (const [n, word] of words.entries()) {
        turn.emitText(word);
        if (n % 30 !== 29) continue;
        await turn.call('echo');
        if (n < 100) await rig.until(() => rig.said().endsWith(word));
        rig.proxy.dropStreams();
      }
    },
  });
  assert.equal((await rig.session.prompt('go')).stopReason, 'end_turn');
  assert.equal(rig.said(), words.join(''));
  assert.deepEqual(
    rig.heard.flatMap(({ status }) => status ?? []).filter((status) => status !== 'in_progress'),
    Array(4).fill(['pending', 'completed']).flat(),
  );
});

for (const kept of [true, false]) {
  test(`a host that restarted ${kept ? 'with' : 'without'} its store is reported as such`, async (t) => {
    const { session, proxy, server, serve, token, until } = await acpRig(t, {
      store: kept ? scratchFile(undefined, 'sessions.db') : undefined,
    });
    const prompt = failureOf(session.prompt('/hang'));
    await until(({ status }) => status === 'in_progress');
    proxy.dropStreams();
    proxy.fault = () => 'refuse';
    await server.close();
    Object.assign(proxy, { target: (await serve({ token })).url, fault: () => undefined });
    assert.deepEqual((await prompt).data, { code: 'outcome_unknown', reason: 'host_restarted' });
  });
}

test("cancel and close stop another client's turn, and the end of input stops only our own", async (t) => {
  const { session, other, open, child, exited, host, overview, until } = await acpRig(t);
  for (const stop of [session.cancel, session.close]) {
    const started = nextEvent(host, 'call_progress');
    const { turnId } = await other.prompt('/hang');
    await started;
    await stop();
    assert.equal((await other.getTurn(turnId, { wait: true })).stopReason, 'cancelled');
  }
  const [mine, shared] = [await open(), await open()];
  await overview.session(shared.sessionId).prompt('/hang');
  mine.prompt('/hang').catch(() => {});
  await until(({ status }) => status === 'in_progress');
  child.stdin.end();
  assert.deepEqual(await exited, [0, null]);
  const isRunning = async ({ sessionId }) => (await overview.session(sessionId).snapshot()).turn !== null;
  assert.deepEqual([await isRunning(mine), await isRunning(shared)], [false, true]);
});

test('nothing wedges while the first attach hangs', async (t) => {
  const { sessionOf, open, proxy, child, exited } = await acpRig(t, { patience: '1' });
  const hung = deferred();
  proxy.fault = () => hung.resolve() ?? 'hang';
  const session = sessionOf('s');
  const loading = failureOf(session.load());
  await hung.promise;
  const prompt = session.prompt('/echo');
  session.cancel();
  assert.equal((await prompt).stopReason, 'cancelled');
  await session.close();
  assert.match((await loading).message, /closed/);
  open().catch(() => {});
  child.stdin.end();
  assert.deepEqual(await exited, [0, null]);
});

test('a turn whose stream never opens is still reported from its record', async (t) => {
  const { session, proxy, said } = await acpRig(t, { patience: '1' });
  proxy.fault = (line) => (isStream(line) ? 'refuse' : undefined);
  assert.deepEqual([(await session.prompt('/echo')).stopReason, said()], ['end_turn', '{}']);
});
