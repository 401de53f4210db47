// Calls that wait for approval while the config changes or the server dies.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectProvider } from 'capbroker';
import { LiveConfig, readConfig } from '../../packages/cli/src/live/live-config.js';
import { serveDaemon } from '../../packages/cli/src/serve/daemon.js';
import { scratchFile } from '../command.js';
import { durableRig } from '../durable/rig.js';
import { deferred, IDLE } from '../rig.js';
import { raise } from '../sessions/rig.js';
import { save } from './running-rig.js';

const ada = { id: 'ada', roles: ['call', 'ops'] };
const usersWith = (...roles) => ({ ada: { token: 't', roles } });
const first = { mcpServers: {}, users: usersWith(...ada.roles), rules: [{ decision: 'ask' }] };

async function waitingCall(t) {
  const path = scratchFile(first);
  const live = await LiveConfig.start(await readConfig(path), { signal: t.signal, logger: {} });
  t.after(() => live.host.close());
  await connectProvider({ host: live.host, name: 'p', tools: [{ name: 'echo', run: () => 'ran' }] });
  const [asked, answer] = [deferred(), deferred()];
  const onPermission = (_call, { signal }) => {
    asked.resolve();
    signal.addEventListener('abort', () => answer.resolve({ decision: 'allow' }));
    return answer.promise;
  };
  const call = () =>
    live.host.call('echo', {}, { caller: ada, onPermission }).then(
      () => 'ran',
      ({ code, ran }) => `${code} ${ran}`,
    );
  const outcome = call();
  await asked.promise;
  const editAndApprove = async (edit) => {
    save(path, { ...first, ...edit });
    await live.reload();
    answer.resolve({ decision: 'allow' });
    return outcome;
  };
  return { host: live.host, call, editAndApprove };
}

for (const [what, edit] of Object.entries({
  'denies its tool': { rules: [{ tool: 'echo', decision: 'deny' }] },
  'names approvers for it': { rules: [{ decision: 'ask', approvers: ['boss'] }] },
  'removes its user': { users: { bo: { token: 'b', roles: ['call'] } } },
  'takes the role call from its user': { users: usersWith('approve') },
  'takes a role that a rule wants': {
    users: usersWith('call'),
    rules: [{ decision: 'deny', when: "!('ops' in caller.roles)" }, ...first.rules],
  },
}))
  test(`a waiting call is denied by an edit that ${what}`, async (t) => {
    const { host, call, editAndApprove } = await waitingCall(t);
    assert.equal(await editAndApprove(edit), 'denied no');
    // As is one that comes to be asked about only now, such as a restored one.
    assert.equal(await call(), 'denied no');
    assert.equal(host.stats().interactions, IDLE.interactions);
  });

test('a waiting call outlasts an edit that does not forbid it', async (t) => {
  const { editAndApprove } = await waitingCall(t);
  const rules = [{ tool: 'other', decision: 'deny' }, ...first.rules];
  assert.equal(await editAndApprove({ users: usersWith('admin'), rules }), 'ran');
});

test('the next server tells, once, of each call that a crash ended', async (t) => {
  const rig = await durableRig(t, { rules: [{ tool: 'echo', decision: 'ask' }] });
  await raise(rig.client, 'echo', {});
  await rig.client.call('work');
  await rig.began;
  await rig.crash();
  await rig.start({ sessions: false, away: true });
  const told = [];
  const onCutShort = ({ provider, tool, error }) => told.push([provider, tool, error.ran]);
  for (let life = 0; life < 2; life++)
    await (
      await serveDaemon({ host: rig.host, store: rig.store(), logger: {}, onCutShort }, undefined)
    ).close();
  assert.deepEqual(told, [
    ['p', 'echo', 'no'],
    ['p', 'work', 'maybe'],
  ]);
});
