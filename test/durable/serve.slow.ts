// `capbroker serve --durable`, as a process that is stopped and killed.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { capbroker, scratchFile, serving } from '../command.js';
import { accept, eventsUntil, outcomeOf, raise } from '../sessions/rig.js';
import { servedRig } from './served.js';

test('serve --durable', async (t) => {
  const rig = await servedRig(t);
  const { client, store } = rig;
  const file = `${store}.address.json`;

  /** Leaves a form and an approval waiting, and gives a function that sees both through. */
  async function leaveWaiting() {
    const ledger = scratchFile('', 'ledger');
    const { lastEventId } = await client.snapshot();
    const [form, request] = [await raise(client), await raise(client, 'note', { ledger })];
    return async () => {
      await client.answer(form.interactionId, accept('here'));
      assert.equal(await client.respondToPermission(request.requestId, 'allow'), true);
      assert.deepEqual((await outcomeOf(client, form)).result?.structuredContent, accept('here'));
      assert.equal((await outcomeOf(client, request)).state, 'completed');
      assert.deepEqual([rig.runs.splice(0), readFileSync(ledger, 'utf8')], [['ask'], 'ran\n']);
      const last = (await client.snapshot()).lastEventId;
      const events = await eventsUntil(client, ({ id }) => id === last, lastEventId);
      assert.equal(events.filter(({ type }) => type.endsWith('_request')).length, 2);
    };
  }

  for (const signal of ['SIGKILL', 'SIGTERM', 'SIGINT'])
    await t.test(`a form and an approval go on after ${signal}, and each tool runs once`, async () => {
      const seeThrough = await leaveWaiting();
      const began = Date.now();
      assert.deepEqual(await rig.stop(signal), signal === 'SIGKILL' ? [null, signal] : [0, null]);
      assert.ok(Date.now() - began < 3_000, 'it waited for the parked calls');
      await rig.start();
      await seeThrough();
    });

  await t.test('the tokens are in one file, which only its owner can read', () => {
    const folder = dirname(store);
    const paths = readdirSync(folder).map((name) => join(folder, name));
    for (const token of [rig.token, rig.providers.token])
      assert.deepEqual(
        paths.filter((path) => readFileSync(path).includes(token)),
        [file],
      );
    assert.equal(statSync(file).mode & 0o777, 0o600);
  });

  await t.test('a port that is taken is an error with a remedy, and costs no call', async () => {
    const seeThrough = await leaveWaiting();
    assert.match((await capbroker(rig.args)).stderr, /is taken.*another capbroker serve.*--provider-port 0/);
    await rig.stop();
    const squatter = createServer().listen(Number(new URL(rig.url).port), '127.0.0.1');
    await once(squatter, 'listening');
    const { code, stderr } = await capbroker(rig.args);
    await once(squatter.close(), 'close');
    assert.equal(code, 1);
    assert.match(stderr, /address\.json keeps for this server, is taken.* --port 0/);
    await rig.start();
    await seeThrough();
  });

  await t.test("a flag wins and is kept, but the providers cannot be given the API's token", async () => {
    await rig.stop();
    const same = await capbroker(rig.args, { env: { CAPBROKER_PROVIDER_TOKEN: rig.token } });
    assert.match(same.stderr, /must differ/);
    const { url, token, providers, stop } = await serving(t, [...rig.args, '--token', 'rotated']);
    await stop();
    assert.deepEqual([url, token, providers], [rig.url, 'rotated', rig.providers]);
    assert.equal(JSON.parse(readFileSync(file, 'utf8')).token, 'rotated');
  });

  await t.test('a damaged file is named and not quoted, and a store in memory is refused', async () => {
    writeFileSync(file, '{"token": hush');
    const damaged = await capbroker(rig.args);
    assert.match(damaged.stderr, /address\.json.* is damaged\. Remove it/);
    assert.doesNotMatch(damaged.stderr, /hush/);
    const { code, stderr } = await capbroker(['serve', '--durable', '--store', ':memory:']);
    assert.deepEqual([code, /--durable needs a store/.test(stderr)], [2, true]);
  });
});
