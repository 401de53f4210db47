import assert from 'node:assert/strict';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { serveFront } from '#mcp';
import { systemClock } from '#protocol';
import { daemonFor, eventually } from './daemon-rig.js';

const clientInfo = { name: 'tester', version: '1' };

/** An app at a front of the daemon. `ask` gives a request's reply. */
function appAt(t, { url }) {
  const [input, output, { signal }] = [new PassThrough(), new PassThrough(), new AbortController()];
  const closed = serveFront({ url, token: 'ann', input, output, signal, clock: systemClock, log() {} });
  const heard = [];
  createInterface(output).on('line', (line) => heard.push(JSON.parse(line)));
  const send = (message) => input.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let count = 0;
  const ask = (method, params) => {
    const id = `app${count++}`;
    send({ id, method, params });
    return eventually(() => heard.find((message) => message.id === id));
  };
  const leave = () => {
    input.end();
    return closed;
  };
  t.after(leave);
  return { heard, send, ask, leave };
}

const envelope = (capabilities) => ({
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientInfo': clientInfo,
  'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} }, ...capabilities },
});
const ANN = { action: 'accept', content: { name: 'Ann' } };

test('a 2026 app that leaves a form open at the front leaves no call behind', async (t) => {
  const daemon = await daemonFor(t);
  const app = appAt(t, daemon);
  const { result } = await app.ask('tools/call', { name: 'p__greet', _meta: envelope() });
  assert.equal(result.resultType, 'input_required');
  await app.leave();
  await eventually(async () => (await daemon.api().calls())[0].state !== 'running');
  assert.equal(daemon.runs.length, 1);
});

test('a 2025 task and its form pass through the front', async (t) => {
  const app = appAt(t, await daemonFor(t));
  await app.ask('initialize', {
    protocolVersion: '2025-11-25',
    capabilities: { elicitation: {} },
    clientInfo,
  });
  app.send({ method: 'notifications/initialized' });
  const { taskId } = (await app.ask('tools/call', { name: 'p__greet', task: {} })).result.task;
  const reply = app.ask('tasks/result', { taskId });
  const { id } = await eventually(() => app.heard.find(({ method }) => method === 'elicitation/create'));
  app.send({ id, result: ANN });
  assert.equal((await reply).result.content[0].text, 'Hello, Ann');
});

test('a 2026 task outlasts the front that began it', async (t) => {
  const daemon = await daemonFor(t);
  const [first, next] = [appAt(t, daemon), appAt(t, daemon)];
  const _meta = envelope({ extensions: { 'io.modelcontextprotocol/tasks': {} } });
  const { taskId } = (await first.ask('tools/call', { name: 'p__greet', _meta })).result;
  await first.leave();
  const until = (key) => eventually(async () => (await next.ask('tasks/get', { taskId, _meta })).result[key]);
  const [question] = Object.keys(await until('inputRequests'));
  await next.ask('tasks/update', { taskId, _meta, inputResponses: { [question]: ANN } });
  assert.equal((await until('result')).content[0].text, 'Hello, Ann');
});
