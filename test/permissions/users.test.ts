import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ManualClock } from 'capbroker/testkit';
import { SERVER_TOKEN } from '#protocol';
import { identify } from '#transport';
import { withoutTokens } from '../../packages/cli/src/config/launch.js';
import { loadConfig } from '../../packages/cli/src/config/load.js';
import { authenticateUsers } from '../../packages/cli/src/config/users.js';
import { scratchFile } from '../command.js';

const variable = (name) => `$\{${name}}`;
const load = (users, env = {}) => loadConfig(scratchFile(JSON.stringify({ users }, null, 1)), { env });

function gate(authenticate) {
  const [clock, logged] = [new ManualClock(), []];
  const settings = { token: 'own', authenticate, clock, log: (_level, line) => logged.push(line) };
  return { clock, logged, who: (token) => identify({ authorization: `Bearer ${token}` }, settings) };
}

test("the server's own token needs no authenticate, and any other is who that says", async () => {
  const { who, logged } = gate(async ({ token }) => token === 'job' && { id: 'nightly-job', more: 1 });
  assert.equal(await who('own'), SERVER_TOKEN);
  assert.deepEqual(await who('job'), { id: 'nightly-job', roles: [] });
  assert.deepEqual([await who('other'), await gate().who('job'), logged], [undefined, undefined, []]);
});

test('an authenticate that throws, hangs or gives no caller is a no, logged without the token', async () => {
  const faults = [
    ({ token }) => assert.fail(`no row for ${token}`),
    () => true,
    () => ({ id: '' }),
    () => ({ id: 'operator', roles: 'admin' }),
    () => SERVER_TOKEN,
    () => new Promise(() => {}),
  ];
  for (const fault of faults) {
    const { who, logged, clock } = gate(fault);
    const asking = who('hush');
    if (fault === faults.at(-1)) clock.fire('request');
    assert.equal(await asking, undefined);
    assert.match(logged.join(), /^authenticate failed(?!.*hush)/);
    assert.deepEqual(clock.pending('request'), []);
  }
});

test("a config's users are known by their tokens, which no child inherits", async () => {
  const config = await load(
    {
      'nightly-job': { token: variable('JOB'), roles: ['call'] },
      operator: { token: `op-${variable('env:PART')}`, roles: ['approve'] },
    },
    { JOB: 'j0b', COPY: 'j0b', PART: 'xyz', OTHER: 'op' },
  );
  const authenticate = authenticateUsers(config.users, ['own']);
  assert.deepEqual(
    ['j0b', 'op-xyz', 'j0', ''].map((token) => authenticate({ token, headers: {} })),
    [{ id: 'nightly-job', roles: ['call'] }, { id: 'operator', roles: ['approve'] }, false, false],
  );
  assert.deepEqual(Object.keys(withoutTokens({}, config).env).slice(2), ['JOB', 'COPY', 'PART']);
  assert.throws(
    () => authenticateUsers(config.users, ['j0b']),
    /:4: users.nightly-job.token: is one of the server's/,
  );
  assert.equal(authenticateUsers([], ['own']), undefined);
});

test('a faulty user stops the start, with the line and without the token', async () => {
  const user = (token) => ({ token, roles: [] });
  for (const [users, expected] of [
    [{ a: user(variable('UNSET')) }, /:4: .*token: the environment variable UNSET is not set/],
    [{ a: user('') }, /:4: .*must not be empty/],
    [{ a: user('hush hush') }, /:4: .*no spaces/],
    [{ a: user('hush'), b: user('hush') }, /:8: .*also the token of a/],
    [{ a: 'hush' }, /:3: .*must be an object/],
    [{ a: { token: 'hush', role: 'call' } }, /:3: .*roles: must be a list/],
    [{ 'server-token': user('hush') }, /:3: .*kept for the server's own/],
    [['hush'], /:2: users: must be an object/],
  ])
    await assert.rejects(load(users), ({ message }) => {
      assert.match(message, expected);
      return !message.includes('hush');
    });
});

test('a bare list of servers may have one named users', async () => {
  const { entries, users } = await load({ command: 'users-server' });
  assert.deepEqual([entries.map(({ name }) => name), users], [['users'], []]);
});
