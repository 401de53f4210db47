// Every route against every role. All that is the owner's alone has PRIVATE in it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { routes } from '#contract';
import { accept, outcomeOf, raise } from '../sessions/rig.js';
import { peopleRig } from './people-rig.js';

const PEOPLE = ['none', 'nobody', 'owner', 'stranger', 'approver', 'outsider', 'both', 'admin', 'server'];
const [id, OK] = ['PRIVATE', 200];

// A status for each of PEOPLE. `sees` is a success whose reply shows the owner's things, and OK one that does not.
const sees = 'sees';
const session = (done) => [401, 403, done, 404, 403, 403, 404, done, done];
const list = [401, 403, sees, OK, 403, 403, OK, sees, sees];
const ledger = [401, 403, sees, OK, OK, OK, OK, sees, sees];

/** `given` makes what a request uses up, and gives its parameters. */
const TABLE = {
  getMe: { expect: [401, OK, OK, OK, OK, OK, OK, OK, OK] },
  openSession: { expect: session(sees), body: { id } },
  listSessions: { expect: list },
  getSnapshot: { expect: session(sees) },
  deleteSession: {
    expect: session(OK),
    given: async ({ as }) => ({ id: (await as('owner').attach(undefined)).id }),
  },
  stopMcpServers: { expect: session(sees) },
  configure: { expect: session(OK), body: { model: 'small' } },
  streamEvents: { expect: session(sees), query: '?lastEventId=0' },
  startTurn: { expect: session(OK), body: { turnId: 'turn', content: 'PRIVATE' } },
  cancelTurn: { expect: session(OK), body: {} },
  listTurns: { expect: session(sees) },
  getTurn: { expect: session(sees) },
  listCallsOfTurn: { expect: session(sees) },
  startCall: { expect: session(OK), body: { tool: 'echo' } },
  getCall: { expect: session(sees) },
  cancelCall: { expect: session(sees) },
  getInbox: { expect: [401, 403, sees, OK, sees, OK, sees, sees, sees] },
  answer: { expect: session(OK), body: accept('there'), given: ({ mine }) => raise(mine) },
  decide: {
    expect: [401, 403, 403, 403, OK, 404, OK, OK, OK],
    body: { decision: 'allow' },
    given: ({ mine }) => raise(mine, 'deploy'),
  },
  listTools: { expect: session(sees), query: `?sessionId=${id}` },
  listProviders: { expect: list },
  getHealth: { expect: list },
  listGrants: { expect: ledger },
  revokeGrant: { expect: [401, 403, OK, 404, 404, 404, 404, OK, OK], given: grant },
  // By this row, `approver` and `both` have each decided a call of the owner's.
  listAudit: { expect: [401, 403, sees, OK, sees, OK, sees, sees, sees], query: `?sessionId=${id}` },
  listCalls: { expect: list },
  streamChanges: { expect: ledger },
};

/** A grant for the owner's session, from an admin. */
async function grant({ host, mine, as }) {
  if (host.grants().length === 0) {
    const request = await raise(mine, 'tidy');
    await as('admin').overview.respondToPermission(request.requestId, {
      decision: 'allow',
      scope: 'session',
    });
    await outcomeOf(mine, request);
  }
  return { grantId: host.grants()[0].id };
}

async function furnished(t) {
  const rig = await peopleRig(t, { runTurn: (turn) => turn.call('echo', { note: turn.prompt }) });
  const mine = await rig.as('owner').attach(id);
  await rig.provide(id, [{ name: 'PRIVATE_tool', run() {} }]);
  const start = () => Promise.reject(new Error('its stderr'));
  await assert.rejects(rig.host.supervise({ name: 'broken', sessionId: id, start }));
  await mine.prompt('PRIVATE', { turnId: 'turn' });
  await mine.getTurn('turn', { wait: true });
  await mine.run('echo', { note: 'PRIVATE' }, { callId: 'call' });
  await raise(mine);
  await raise(mine, 'deploy');
  await grant({ ...rig, mine });
  return { ...rig, mine };
}

/** A stream up to the news of a call by the owner, and of a change that everyone hears of after it. */
async function textOfStream(response, { mine, as }) {
  await mine.run('echo');
  await as('server').attach(undefined);
  let text = '';
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (/"topic":"sessions"|call_ended/.test(text)) break;
  }
  return text;
}

async function attempt(world, route, { body, query = '', given }, person) {
  const params = { id, turnId: 'turn', callId: 'call' };
  const made = await given?.(world);
  for (const [name, value] of Object.entries(made ?? {})) if (typeof value === 'string') params[name] = value;
  const response = await fetch(
    `${world.url}/api/${route.path.replace(/:(\w+)/g, (_, name) => params[name])}${query}`,
    {
      method: route.method.toUpperCase(),
      headers: person === 'none' ? {} : { authorization: `Bearer ${world.as(person).token}` },
      body: body && JSON.stringify(body),
    },
  );
  const text = await (route.streams && response.ok ? textOfStream(response, world) : response.text());
  if (response.ok) return text.includes('PRIVATE') ? sees : OK;
  const { code, message } = JSON.parse(text).error;
  // Word for word what is said of a thing that does not exist.
  if (response.status === 404) assert.match(message, new RegExp(`^There is no ${code.slice(8)} "[^"]+"\\.$`));
  else assert.doesNotMatch(text, /PRIVATE/);
  return response.status;
}

test('every route gives each role what is theirs, and no more', async (t) => {
  assert.deepEqual(Object.keys(TABLE).sort(), Object.keys(routes).sort());
  const world = await furnished(t);
  for (const [name, row] of Object.entries(TABLE))
    await t.test(name, async () => {
      const got = {};
      for (const person of PEOPLE) got[person] = await attempt(world, routes[name], row, person);
      await grant(world);
      assert.deepEqual(got, Object.fromEntries(PEOPLE.map((person, at) => [person, row.expect[at]])));
    });
});
