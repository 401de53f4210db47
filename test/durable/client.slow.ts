// A client's run, across a restart of the server.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { SessionClient } from 'capbroker/client';
import { capbroker, NATIVE, scratchFile, serving } from '../command.js';
import { deferred, failureOf } from '../rig.js';
import { accept } from '../sessions/rig.js';
import { servedRig } from './served.js';

const SPEED = 50;

/** A client for which a minute takes about a second. `outlast` resolves once it has been kept waiting for longer. */
async function hurried({ url, token }) {
  const scheduleTimeout = (callback, ms) => {
    const timer = setTimeout(callback, ms / SPEED);
    return () => clearTimeout(timer);
  };
  const timing = { scheduleTimeout, now: () => Date.now() * SPEED, timeoutMs: 1e7 };
  const client = await SessionClient.createOrAttach({ url, token, ...timing });
  return { client, outlast: () => new Promise((resolve) => scheduleTimeout(resolve, 70_000)) };
}

test('a run on a durable server', async (t) => {
  const rig = await servedRig(t);
  const { client, outlast } = await hurried(rig);

  for (const signal of ['SIGKILL', 'SIGTERM'])
    await t.test(`waits out a long ${signal}, and keeps the answers that were given meanwhile`, async () => {
      const [shown, bothShown, down] = [[], deferred(), deferred()];
      const ledger = scratchFile('', 'ledger');
      const onRequest = async (request) => {
        if (shown.push(request) === 2) bothShown.resolve();
        await down.promise;
        await (request.form
          ? client.answer(request.interactionId, accept('here'))
          : client.respondToPermission(request.requestId, 'allow'));
      };
      const runs = [client.run('ask', {}, { onRequest }), client.run('note', { ledger }, { onRequest })];
      await bothShown.promise;
      await rig.stop(signal);
      down.resolve();
      runs.push(client.run('note', { ledger }, { onRequest }));
      const settled = Promise.allSettled(runs);
      await outlast();
      await rig.start();
      assert.deepEqual(
        (await settled).map(({ value, reason }) => reason?.message ?? value.structuredContent),
        [accept('here'), undefined, undefined],
      );
      assert.deepEqual(
        [shown.length, rig.runs.splice(0), readFileSync(ledger, 'utf8')],
        [3, ['ask'], 'ran\nran\n'],
      );
    });

  await t.test('call --url prints a result that was made while no server was up', async () => {
    const calling = capbroker(['call', 'p/work', '--url', rig.url, `--token=${rig.token}`, '--session', 's']);
    while (!rig.runs.includes('work')) await rig.client.snapshot();
    await rig.stop('SIGKILL');
    rig.finish.resolve('paid');
    await rig.start();
    const { code, stdout } = await calling;
    assert.deepEqual([code, stdout, rig.runs.filter((name) => name === 'work')], [0, 'paid\n', ['work']]);
  });

  await t.test(
    'ends at its signal while the server is away, and not at an answer that another client lost',
    async () => {
      const [stop, shown, down, lost] = [new AbortController(), deferred(), deferred(), deferred()];
      const other = SessionClient.of({ url: rig.url, token: rig.token, id: client.id });
      const onRequest = async ({ interactionId }) => {
        shown.resolve();
        await down.promise;
        await other.answer(interactionId, accept('lost')).finally(lost.resolve);
      };
      const failure = failureOf(client.run('ask', {}, { signal: stop.signal, onRequest }));
      await shown.promise;
      await rig.stop('SIGKILL');
      down.resolve();
      await lost.promise;
      assert.equal(await Promise.race([failure, outlast()]), undefined);
      stop.abort();
      const { code, reason } = await failure;
      assert.deepEqual([code, reason], ['outcome_unknown', 'cancelled']);
    },
  );
});

test('a run on a server that is not durable gives up after a minute', async (t) => {
  const config = scratchFile({ providers: { native: NATIVE } });
  const server = await serving(t, ['serve', '--config', config, '--store', scratchFile(undefined, 's.db')]);
  const { client } = await hurried(server);
  const run = client.run('deploy', {}, { onRequest: () => server.stop('SIGKILL') });
  await assert.rejects(run, { code: 'outcome_unknown', reason: 'connection_lost' });
});
