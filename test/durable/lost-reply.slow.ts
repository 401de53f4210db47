// An approval whose reply is lost, and which the client therefore sends again.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { connectProvider, createHost } from 'capbroker';
import { SessionClient } from 'capbroker/client';
import { serveSessions } from 'capbroker/session';
import { deferred } from '../rig.js';
import { scratchFolder } from '../sessions/rig.js';

const scratch = scratchFolder();

for (const [whose, first, counted] of [
  ['its own', 'operator', true],
  ["another's", 'reviewer', false],
]) {
  test(`respondToPermission, sent twice, resolves ${counted} if ${whose} answer came first`, async (t) => {
    await using host = createHost({ rules: [{ decision: 'ask' }] });
    const [finish, shown] = [deferred(), deferred()];
    await connectProvider({ host, name: 'p', tools: [{ name: 'work', run: () => finish.promise }] });
    await using server = await serveSessions({ host, store: join(scratch, `${first}.db`), durable: true });
    let isLosing = false;
    const lossy = async (address, init) => {
      if (!isLosing || init.method !== 'POST') return fetch(address, init);
      isLosing = false;
      await fetch(address, { ...init, body: init.body.replace('operator', first) });
      throw new TypeError('fetch failed');
    };
    const { url, token } = server;
    const client = await SessionClient.createOrAttach({ url, token, approver: 'operator', fetch: lossy });
    const run = client.run('work', {}, { onRequest: shown.resolve, signal: t.signal });
    const { requestId } = await shown.promise;

    isLosing = true;
    assert.equal(await client.respondToPermission(requestId, 'allow'), counted);
    assert.equal(await client.respondToPermission(requestId, 'allow'), false);
    finish.resolve();
    await run;
  });
}
