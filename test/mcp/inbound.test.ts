import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { connectMcp } from 'capbroker/mcp';
import { ManualClock } from 'capbroker/testkit';
import { scratchFile } from '../command.js';
import { deferred, failureOf, nextEvent, textOf } from '../rig.js';
import { hanging } from './memo-rig.js';
import { allText, EVERYTHING, filesystem, hostFor, isAlive, quirky } from './rig.js';

const said = async (call) => JSON.parse(textOf(await call));
async function quirkyHost(t, hostOptions = {}, options = {}) {
  const rig = hostFor(t, hostOptions);
  return { ...rig, server: await connectMcp(rig.host, { name: 'q', ...quirky(), ...options }) };
}

test('server-everything: every kind of content, progress, the 13-field form and the URL step', async (t) => {
  const { host } = hostFor(t);
  await connectMcp(host, { name: 'everything', ...EVERYTHING });
  const image = (await host.call('get-tiny-image')).content.find(({ type }) => type === 'image');
  assert.equal(Buffer.from(image.data).toString('latin1', 1, 4), 'PNG');
  assert.ok((await host.call('get-resource-links')).content.some(({ type }) => type === 'resource_link'));
  assert.ok(
    (await host.call('get-resource-reference', { resourceType: 'Blob' })).content[1].resource.blob instanceof
      Uint8Array,
  );
  assert.equal(
    typeof (await host.call('get-structured-content', { location: 'Chicago' })).structuredContent.temperature,
    'number',
  );
  assert.equal((await failureOf(host.call('get-sum', { a: 'one' }))).ran, 'no');
  const progress = [];
  await host.call(
    'trigger-long-running-operation',
    { duration: 0.03, steps: 3 },
    { onProgress: ({ current }) => progress.push(current) },
  );
  assert.deepEqual(progress, [1, 2, 3]);

  const forms = [];
  const onInteraction = (form) =>
    forms.push(form) && { action: 'accept', values: form.url ? {} : { name: 'Ada' } };
  assert.match(allText(await host.call('trigger-elicitation-request', {}, { onInteraction })), /Ada/);
  await host.call('trigger-url-elicitation', { url: 'https://example.com/pay' }, { onInteraction });
  assert.deepEqual(
    [forms[0].fields.length, forms[0].requester.provider, forms[1].url],
    [13, 'everything', 'https://example.com/pay'],
  );
  assert.equal(new Set(forms[0].fields.map(({ kind }) => kind)).size, 6);
  const required = await host.call(
    'trigger-url-elicitation',
    { url: 'https://example.com/pay', errorPath: true },
    { onInteraction },
  );
  assert.deepEqual([required.isError, forms.length], [true, 3]);
  assert.match(allText(await host.call('trigger-elicitation-request')), /No person declined/);
});

test('server-filesystem: reads, and reports its own refusal as isError', async (t) => {
  const { host } = hostFor(t);
  const path = scratchFile('hello', 'note.txt');
  await connectMcp(host, { name: 'files', ...filesystem(dirname(path)) });
  assert.equal(host.tools().length, 14);
  assert.equal(textOf(await host.call('read_text_file', { path })), 'hello');
  assert.equal((await host.call('read_text_file', { path: scratchFile('outside') })).isError, true);
});

test('all pages are listed, a bad tool is refused alone, noise is logged, and changes are followed', async (t) => {
  const { host, lines } = await quirkyHost(t);
  assert.equal(host.tools().length, 9);
  assert.match(host.providers()[0].refused[0].reason, /must describe an object/);
  assert.ok(lines.includes('q: stdout: Starting up!'));
  assert.equal(await said(host.call('q/odd.name/with spaces')), 'reached');
  await host.call('grow');
  await host.waitForTool('grown');
});

test('annotations decide nothing unless they are trusted', async (t) => {
  const { host } = await quirkyHost(t);
  await connectMcp(host, { name: 'trusted', ...quirky('fragile'), trustAnnotations: true });
  assert.deepEqual(
    host.tools().flatMap(({ name, provider, readOnly }) => (name === 'pid' ? [[provider, readOnly]] : [])),
    [
      ['q', undefined],
      ['trusted', true],
    ],
  );
});

test('a form stops the clock, and every spelling of a schema is shown', async (t) => {
  const clock = new ManualClock();
  const { host } = await quirkyHost(t, { scheduleTimeout: clock.scheduleTimeout });
  const properties = {
    maybe: { type: ['string', 'null'] },
    count: { type: 'integer', default: 2 },
    blank: { type: 'string', format: 'email', default: '' },
    named: { type: 'string', enum: ['a'], enumNames: ['A'] },
    titled: { type: 'string', oneOf: [{ const: 'b', title: 'B' }] },
    many: { type: 'array', items: { anyOf: [{ const: 'c', title: 'C' }] } },
  };
  const onInteraction = ({ fields }) => {
    assert.deepEqual(clock.pending('execution'), []);
    return { action: 'accept', values: fields.length > 0 ? { many: ['c'] } : {} };
  };
  const ask = (schema) => said(host.call('ask', { schema }, { onInteraction }));
  assert.deepEqual((await ask({ type: 'object', title: 'Root', properties })).content, {
    count: 2,
    many: ['c'],
  });
  assert.equal((await ask({ type: 'object' })).action, 'accept');
  assert.match((await ask({ properties: { deep: { type: 'object' } } })).message, /cannot show "deep"/);
});

test('a cancel reaches the server, and leaves no timer', async (t) => {
  const clock = new ManualClock();
  const { host } = await quirkyHost(t, { scheduleTimeout: clock.scheduleTimeout });
  const { stop, ended } = await hanging(host);
  stop.abort();
  assert.equal((await ended).reason, 'cancelled');
  assert.equal((await said(host.call('cancelled'))).length, 1);
  assert.deepEqual(clock.pending('idle'), []);
});

test('a crash leaves its calls unknown and never sends them again, and the server comes back', async (t) => {
  const { host } = await quirkyHost(t);
  const ledger = scratchFile('');
  const bystander = await hanging(host);
  const back = nextEvent(host, 'tools_changed', ({ provider }) => provider.tools.length > 0);
  const error = await failureOf(host.call('crash', { ledger }));
  assert.deepEqual(
    [error.code, error.ran, (await bystander.ended).code],
    ['outcome_unknown', 'maybe', 'outcome_unknown'],
  );
  assert.match(error.message, /code 3[\s\S]*out of cheese/);
  await back;
  assert.ok(isAlive(await said(host.call('pid'))));
  assert.equal(readFileSync(ledger, 'utf8'), 'ran\n');
});

test('sessions that ask at once each get their own form, and closing the host leaves no process', async (t) => {
  const { host } = await quirkyHost(t);
  const names = ['a', 'b', 'c'];
  const [open, allOpen, pids] = [[], deferred(), new Set()];
  const ask = async (sessionId) => {
    const onInteraction = async ({ message }) => {
      pids.add(await said(host.call('pid', {}, { sessionId })));
      if (open.push(message) === names.length) allOpen.resolve();
      await allOpen.promise;
      return { action: 'accept', values: { v: `${sessionId} saw ${message}` } };
    };
    return (await said(host.call('ask', { message: sessionId }, { sessionId, onInteraction }))).content.v;
  };
  assert.deepEqual(await Promise.all(names.map(ask)), ['a saw a', 'b saw b', 'c saw c']);
  await host.close();
  assert.deepEqual([...pids].map(isAlive), [false, false, false]);
});

test("a spare process that crashes takes only its own session's call", async (t) => {
  const { host } = await quirkyHost(t);
  const { stop, ended } = await hanging(host, 'a');
  assert.equal(
    (await failureOf(host.call('crash', { ledger: scratchFile('') }, { sessionId: 'b' }))).code,
    'outcome_unknown',
  );
  stop.abort();
  assert.equal((await ended).reason, 'cancelled');
});

test("with one connection sessions take turns, and a cancelled call's late form goes to nobody", async (t) => {
  const { host } = await quirkyHost(
    t,
    { onInteraction: () => assert.fail('it crossed sessions') },
    { maxConnections: 1 },
  );
  const { stop } = await hanging(host, 'a');
  const waiting = said(host.call('wake', {}, { sessionId: 'b' }));
  await host.call('pid', {}, { sessionId: 'a' });
  stop.abort();
  assert.match((await waiting).message, /cannot be tied to a call/);
});

test('a result over the 10 MiB of the SDK arrives, and one over the limit fails alone', async (t) => {
  const { host } = await quirkyHost(t, { limits: { maxResultBytes: 12 << 20 } });
  assert.equal((await host.call('big', { bytes: 11 << 20 })).content[0].data.length, 11 << 20);
  const pid = await said(host.call('pid'));
  assert.match((await failureOf(host.call('big', { bytes: 13 << 20 }))).message, /maxResultBytes/);
  assert.equal(await said(host.call('pid')), pid);
});

test('a server that cannot start says why, and leaves nothing', async (t) => {
  const { host } = hostFor(t);
  const why = async (options) => (await failureOf(connectMcp(host, { name: 'x', ...options }))).message;
  assert.match(await why({ command: 'no-such-program' }), /"x" did not start.*not found/);
  assert.match(await why({ command: 'sh', args: ['-c', 'echo no key >&2; exit 4'] }), /code 4[\s\S]*no key/);
  assert.match(await why({}), /give a command or a url/);
  assert.deepEqual(host.providers(), []);
  const silent = why({ command: 'sh', args: ['-c', 'cat >/dev/null'] });
  await host.close();
  assert.match(await silent, /closed/);
});

test('a server on the old SSE transport works, and its calls are unknown when its stream ends', async (t) => {
  let child;
  const server = createServer(async (request, response) => {
    if (request.url === '/post')
      return child.stdin.write(`${await text(request)}\n`, () => response.writeHead(202).end());
    if (request.method !== 'GET') return response.writeHead(405).end();
    const own = spawn(quirky().command, quirky().args, { stdio: ['pipe', 'pipe', 'ignore'] });
    child = own.on('exit', () => response.end());
    response.on('close', () => own.kill()).writeHead(200, { 'content-type': 'text/event-stream' });
    response.write('event: endpoint\ndata: /post\n\n');
    createInterface(own.stdout).on(
      'line',
      (line) => line.startsWith('{') && response.write(`data: ${line}\n\n`),
    );
  });
  const { host } = hostFor(t, { onInteraction: () => ({ action: 'accept', values: { v: 'yes' } }) });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  await connectMcp(host, { name: 'old', url: `http://127.0.0.1:${server.address().port}/sse` });
  assert.equal((await said(host.call('ask'))).content.v, 'yes');
  assert.equal((await failureOf(host.call('crash', { ledger: scratchFile('') }))).code, 'outcome_unknown');
});

test("a server's patterns are never run in the host, but a plain mistake is caught before admission", async (t) => {
  const { host } = await quirkyHost(t);
  assert.deepEqual(host.tools()[0].inputSchema.properties, {
    slow: { type: 'string', pattern: '^(a+)+$' },
    python: {},
    key: { writeOnly: true },
  });
  assert.ok(await said(host.call('pid', { slow: `${'a'.repeat(64)}!` })));
  assert.equal((await failureOf(host.call('pid', { slow: 1 }))).code, 'invalid_arguments');
});
