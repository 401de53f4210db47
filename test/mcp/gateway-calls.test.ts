import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectProvider } from 'capbroker';
import { ManualClock } from 'capbroker/testkit';
import fc from 'fast-check';
import { Gateway } from '../../packages/mcp/src/outbound/gateway.js';
import { Meter, NO_FURTHER } from '../../packages/mcp/src/outbound/progress.js';
import { isSessionless, serveSessionless } from '../../packages/mcp/src/outbound/sessionless.js';
import { daemonFor, eventually, hostWithTools, NAME_FORM, requestIn, tasksOf } from './daemon-rig.js';
import { allText, ERAS } from './rig.js';

const increases = (figures) => figures.every((figure, at) => at === 0 || figure > figures[at - 1]);

test("progress only increases, and is the tool's own figure wherever that does", () => {
  const current = fc.oneof(fc.double({ noNaN: true }), fc.nat(5), fc.constantFrom(undefined, NO_FURTHER));
  fc.assert(
    fc.property(fc.array(current), (given) => {
      const meter = new Meter();
      assert.ok(increases(given.flatMap((one) => meter.read({ current: one })?.progress ?? [])));
    }),
    { seed: 1 },
  );
  const meter = new Meter();
  const read = [NO_FURTHER, NO_FURTHER, 0.5, NO_FURTHER, 1, 1].map((one) =>
    meter.read({ current: one, total: 1 }),
  );
  assert.deepEqual(
    [read[2], read[4]].map(({ progress }) => progress),
    [0.5, 1],
  );
  assert.deepEqual([read[3].total, read[5].total], [1, undefined]);
});

for (const era of Object.keys(ERAS))
  test(`${era}: progress is sent while a person is awaited elsewhere, and stops with the wait`, async (t) => {
    const clock = new ManualClock();
    const { connect, api } = await daemonFor(t, {
      host: { scheduleTimeout: clock.scheduleTimeout, now: clock.now },
    });
    const client = await connect('ann', { era });
    for (const name of ['pay', 'greet']) {
      const reports = [];
      const calling = client.callTool({ name: `p__${name}` }, { onprogress: (one) => reports.push(one) });
      const request = await eventually(async () => Object.values(await api().inbox()).flat()[0]);
      clock.advance(6_000);
      await eventually(() => reports.length === 3);
      assert.ok(increases(reports.map(({ progress }) => progress)));
      assert.match(reports[0].message, name === 'pay' ? /permission/ : /form/);
      const session = api().session(request.sessionId);
      await (name === 'pay'
        ? session.respondToPermission(request.requestId, 'allow')
        : session.answer(request.interactionId, { action: 'decline' }));
      await calling;
    }
    await client.close();
    await eventually(() => clock.pending().every(({ purpose }) => purpose !== 'heartbeat'));
  });

test('a client that waits for the result of a task is sent progress too', async (t) => {
  const clock = new ManualClock();
  const { connect, api } = await daemonFor(t, {
    host: { scheduleTimeout: clock.scheduleTimeout, now: clock.now },
  });
  const ann = tasksOf(await connect('ann'));
  const reports = [];
  const result = ann.result(await ann.start('pay'), { onprogress: (one) => reports.push(one) });
  await eventually(async () => {
    clock.advance(2_000);
    return reports.length > 1;
  });
  await api().respondToPermission((await requestIn(api())).requestId, 'allow');
  assert.equal(allText(await result), 'paid');
});

test('progress increases across the rounds of a 2026 call', async (t) => {
  const run = async (_args, ctx) => {
    ctx.progress({ current: 5, message: 'tool' });
    await ctx.ask(NAME_FORM);
    ctx.progress({ current: 2, message: 'tool' });
    return 'done';
  };
  const { connect } = await daemonFor(t, { host: { tools: [{ name: 'steps', run }] } });
  const client = await connect('ann', { era: '2026', onElicit: () => ({ action: 'decline' }) });
  const figures = [];
  const onprogress = ({ progress, message }) => message === 'tool' && figures.push(progress);
  await client.callTool({ name: 'p__steps' }, { onprogress });
  assert.equal(figures.length, 2);
  assert.ok(increases(figures));
});

test('a tool that a client is not offered cannot be called by any name, and no refusal names it', async (t) => {
  const sight = {
    sees: ({ provider, name }, { caller }) =>
      caller.id !== 'ann' || (provider !== 'vault' && name !== 'hang'),
    onChange: () => () => {},
  };
  const { connect, host, runs } = await daemonFor(t, { mcp: { sight } });
  const tools = ['echo', 'open'].map((name) => ({ name, run: () => 'from the vault' }));
  await connectProvider({ host, name: 'vault', tools });
  const ann = await connect('ann');
  const whyNot = (params) =>
    ann
      .callTool(params)
      .then(assert.fail, ({ code, message }) => [code, message.split(`${params.name}: `)[1]]);
  const unknown = await whyNot({ name: 'nothing' });
  assert.doesNotMatch(unknown[1], /vault|hang/);
  for (const name of ['vault__open', 'vault/open', 'open', 'p__hang', 'hang'])
    for (const task of [undefined, {}]) assert.deepEqual(await whyNot({ name, task }), unknown);
  assert.deepEqual(runs, []);
  assert.equal(allText(await ann.callTool({ name: 'echo' })), 'echoed');
  assert.equal(allText(await (await connect('bob')).callTool({ name: 'open' })), 'from the vault');
});

test("2025 requests with no session id are each answered, in one session of their person's", async (t) => {
  const { host, runs } = await hostWithTools();
  t.after(() => host.close());
  const gateway = await host.own(async (owner) => new Gateway({ host }, owner));
  const post = async (person) => {
    const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
    const request = new Request('http://gateway.invalid/mcp', { method: 'POST', headers });
    const body = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'p__echo' } };
    assert.ok(isSessionless(request, body));
    return (await serveSessionless(gateway.request(), request, body, { id: person, roles: ['call'] })).text();
  };
  for (const reply of await Promise.all(['ann', 'ann'].map(post))) assert.match(reply, /echoed/);
  await post('bob');
  assert.deepEqual([runs[0] === runs[1], runs[0] === runs[2]], [true, false]);
});
