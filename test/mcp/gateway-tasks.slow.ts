import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { ServerClient } from 'capbroker/client';
import { serveMcp } from 'capbroker/mcp';
import { ManualClock } from 'capbroker/testkit';
import { coreOf } from '#host';
import { serveSessionsWith } from '#session';
import { MemoryTasks } from '../../packages/mcp/src/outbound/tasks/memory.js';
import { deferred } from '../rig.js';
import { scratchFolder } from '../sessions/rig.js';
import { authenticate, daemonFor, eventually, hostWithTools, requestIn, tasksOf } from './daemon-rig.js';
import { allText, clientOver, overHttp } from './rig.js';

const scratch = scratchFolder();
const YES = { action: 'accept', content: { allow: true } };
const NOT_FOUND = { code: -32602, message: /no such task/ };

/** A gateway with no session server, in the shape of `daemonFor`. */
async function plainFor(t, { host: hostOptions, mcp } = {}) {
  const { host, runs } = await hostWithTools(hostOptions);
  t.after(() => host.close());
  const { url } = await serveMcp({ host, authenticate, ...mcp });
  return { host, runs, connect: (token, settings) => clientOver(t, overHttp({ url, token }), settings) };
}

async function modern({ connect }, token, settings) {
  const tasks = new TasksClientExtension();
  await connect(token, { era: '2026', extensions: [tasks], ...settings });
  const until = (taskId, status) =>
    eventually(async () => {
      const task = await tasks.get(taskId);
      return task.status === status && task;
    });
  return { tasks, until, call: (name) => tasks.callTool({ name: `p__${name}`, arguments: {} }) };
}

for (const [where, gatewayFor] of Object.entries({ 'in memory': plainFor, 'in a daemon': daemonFor })) {
  test(`${where}, a 2025 task asks its questions during tasks/result, and is its person's alone`, async (t) => {
    const { connect, runs } = await gatewayFor(t);
    const asked = [];
    const onElicit = (params) => {
      asked.push(params._meta['io.modelcontextprotocol/related-task'].taskId);
      return params.message === 'Who?' ? { action: 'accept', content: { name: 'Dee' } } : YES;
    };
    const client = await connect('dee', { onElicit });
    assert.ok(client.getServerCapabilities().tasks.requests.tools.call);
    const [dee, bob] = [tasksOf(client), tasksOf(await connect('bob'))];
    const [pay, greet] = [await dee.start('pay'), await dee.start('greet')];
    await dee.until(pay, 'input_required');
    for (const method of ['get', 'result', 'cancel']) await assert.rejects(bob[method](pay), NOT_FOUND);
    assert.deepEqual((await bob.list()).tasks, []);

    assert.equal(allText(await dee.result(pay)), 'paid');
    assert.equal(allText(await dee.result(greet)), 'Hello, Dee');
    assert.equal(allText(await dee.result(pay)), 'paid');
    assert.deepEqual(asked, [pay, greet]);
    assert.deepEqual(
      (await dee.list()).tasks.map(({ taskId, status }) => [taskId, status]),
      [greet, pay].map((taskId) => [taskId, 'completed']),
    );
    assert.equal(runs.length, 2);
    await assert.rejects(dee.start('nothing'), { code: -32602 });
  });

  test(`${where}, a 2025 task outlasts its MCP session, and a cancel says whether it ran`, async (t) => {
    const { connect, runs, host } = await gatewayFor(t);
    const ended = t.mock.method(host, 'endSession');
    const first = await connect('ann');
    const taskId = await tasksOf(first).start('hang');
    await eventually(() => runs.length === 1);
    await first.transport.terminateSession();
    const next = tasksOf(await connect('ann'));
    assert.equal((await next.get(taskId)).status, 'working');
    assert.equal(ended.mock.callCount(), 0);

    const { status, statusMessage } = await next.cancel(taskId);
    assert.equal(status, 'cancelled');
    assert.match(statusMessage, /may have run/);
    assert.equal((await next.result(taskId))._meta['capbroker/error'].ran, 'maybe');
    await assert.rejects(next.cancel(taskId), /already ended as cancelled/);
    await eventually(() => ended.mock.callCount() === 1);
  });

  test(`${where}, a 2026 call becomes a task only if it waits for a person`, async (t) => {
    const gateway = await gatewayFor(t);
    const { tasks, call, until } = await modern(gateway, 'dee', { onElicit: assert.fail });
    assert.equal(allText((await call('echo')).result), 'echoed');

    const { taskId } = (await call('greet')).task;
    const [[key, question]] = Object.entries((await until(taskId, 'input_required')).inputRequests);
    assert.equal(question.params.message, 'Who?');
    const answer = (content) => tasks.update(taskId, { [key]: { action: 'accept', content } });
    await assert.rejects(answer({}), /still open/);
    await assert.rejects((await modern(gateway, 'bob')).tasks.get(taskId), NOT_FOUND);
    await answer({ name: 'Dee' });
    await answer({ name: 'Late' });
    assert.equal(allText((await until(taskId, 'completed')).result), 'Hello, Dee');

    const pay = (await call('pay')).task.taskId;
    await tasks.cancel(pay);
    await until(pay, 'cancelled');
    assert.equal(gateway.runs.length, 2);
  });

  test(`${where}, a task cannot be approved by a client that may not, nor be given a secret`, async (t) => {
    const form = { message: 'Key?', fields: [{ kind: 'string', name: 'key', label: 'It', secret: true }] };
    const [invocation, never] = [
      deferred(),
      (_, { signal }) => new Promise((_r, no) => signal.addEventListener('abort', no)),
    ];
    const tools = [{ name: 'unlock', run: (_args, ctx) => ctx.ask(form) }];
    const gateway = await gatewayFor(t, { host: { tools, onPermission: never, onInteraction: never } });
    gateway.host.on('call_started', ({ call }) => invocation.resolve(call.invocationId));
    const { tasks, call } = await modern(gateway, 'ann', { onElicit: assert.fail });
    for (const name of ['pay', 'unlock']) {
      const { taskId } = (await call(name)).task;
      await eventually(async () => /Waiting for a person/.test((await tasks.get(taskId)).statusMessage));
      await tasks.update(taskId, { [await invocation.promise]: YES });
      assert.equal((await tasks.get(taskId)).status, 'working');
    }
    assert.deepEqual(gateway.runs, []);
  });
}

test('in memory, a task is cancelled and forgotten when its time is up', async (t) => {
  const clock = new ManualClock();
  const host = { scheduleTimeout: clock.scheduleTimeout, now: clock.now };
  const gateway = await plainFor(t, { host, mcp: { abandonedMs: 1_000 } });
  const dee = tasksOf(await gateway.connect('dee', { onElicit: assert.fail }));
  const taskId = await dee.start('pay');
  assert.equal((await dee.until(taskId, 'input_required')).ttl, 1_000);
  clock.advance(1_000);
  await assert.rejects(dee.get(taskId), NOT_FOUND);
  await eventually(() => gateway.host.stats().interactions === 0);
});

test("an answer in the inbox withdraws the client's own question", async (t) => {
  const { connect, api } = await daemonFor(t);
  const [shown, withdrawn] = [deferred(), deferred()];
  const onElicit = (_params, signal) => {
    shown.resolve();
    signal.addEventListener('abort', withdrawn.resolve);
    return new Promise(() => {});
  };
  const dee = tasksOf(await connect('dee', { onElicit }));
  const result = dee.result(await dee.start('pay'));
  await shown.promise;
  await api('cy').respondToPermission((await requestIn(api())).requestId, 'allow');
  assert.equal(allText(await result), 'paid');
  await withdrawn.promise;
});

test('a durable task goes on in the next life, for a client that is new there', async (t) => {
  const settings = { store: join(scratch, 'tasks.db'), durable: true };
  const first = await daemonFor(t, settings);
  const early = tasksOf(await first.connect('dee'));
  const [done, waiting] = [await early.start('echo'), await early.start('pay')];
  const later = (await (await modern(first, 'ann')).call('pay')).task.taskId;
  await early.result(done);
  const cut = assert.rejects(early.result(waiting), /shutting down/);
  await early.get(waiting);
  await first.stop();
  await cut;

  const next = await daemonFor(t, settings);
  const dee = tasksOf(await next.connect('dee', { onElicit: () => YES }));
  assert.equal(allText(await dee.result(done)), 'echoed');
  assert.equal(allText(await dee.result(waiting)), 'paid');
  await next.api('cy').respondToPermission((await requestIn(next.api())).requestId, 'allow');
  assert.equal(allText((await (await modern(next, 'ann')).until(later, 'completed')).result), 'paid');
  assert.deepEqual([first.runs.length, next.runs.length], [1, 2]);
  await eventually(async () => (await next.api().sessions()).length === 0);
});

test("a daemon lists a person's tasks a page at a time", async (t) => {
  const ann = tasksOf(await (await daemonFor(t)).connect('ann'));
  const ids = await Promise.all(Array.from({ length: 101 }, () => ann.start('echo')));
  const first = await ann.list();
  const last = await ann.list(first.nextCursor);
  assert.deepEqual([first.tasks.length, last.nextCursor], [100, undefined]);
  assert.deepEqual([...first.tasks, ...last.tasks].map(({ taskId }) => taskId).sort(), ids.sort());
  await assert.rejects(ann.list('nonsense'), { code: -32602 });
});

test('in memory, only the last 1,000 tasks that have ended are kept', async (t) => {
  const { host } = await hostWithTools();
  t.after(() => host.close());
  const tasks = new MemoryTasks(coreOf(host, 'This test'), new ManualClock(), Infinity);
  const ids = [];
  while (ids.length <= 1_000) {
    const begun = tasks.begin({
      name: 'echo',
      args: {},
      options: { sessionId: 's' },
      asks: {},
      isListed: true,
    });
    await Promise.all([begun.announce(), begun.over]);
    ids.unshift(begun.taskId);
  }
  assert.deepEqual(
    tasks.list(undefined, ids[997], 5).map(({ taskId }) => taskId),
    ids.slice(998, 1_000),
  );
});

test('a store in memory keeps the calls of only the last 1,000 clients that have left', async (t) => {
  const { host } = await hostWithTools();
  let guests;
  const server = await serveSessionsWith({ host }, (given) => {
    guests = given;
    return { path: '/mcp', respond: assert.fail, close: async () => {} };
  });
  t.after(() => server.close().then(() => host.close()));
  const visit = async (sessionId) => {
    await guests.open(sessionId);
    await host.call('echo', {}, { sessionId });
    await guests.close(sessionId);
  };
  for (const id of ['first', 'second']) await visit(id);
  await Promise.all(Array.from({ length: 999 }, (_, at) => visit(`later-${at}`)));
  const api = new ServerClient(server);
  await assert.rejects(api.session('first').snapshot(), { code: 'unknown_session' });
  assert.equal((await api.session('second').snapshot()).id, 'second');
});
