import assert from 'node:assert/strict';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { connectProvider, OutcomeUnknownError } from 'capbroker';
import { connectMcp, serveMcp, serveMcpStdio } from 'capbroker/mcp';
import { ManualClock } from 'capbroker/testkit';
import { systemClock } from '#protocol';
import { httpProxy } from '../http-proxy.js';
import { aborted, deferred, failureOf, nextEvent } from '../rig.js';
import { accept, eventOf, sessionRig, TARGET_FORM } from '../sessions/rig.js';
import { allText, clientOver, ERAS, hostFor, overHttp } from './rig.js';

const LONG_NAME = `files.read/all of ${'x'.repeat(70)}`;
const YES = { action: 'accept', content: { allow: true } };

async function served(t, hostOptions = {}) {
  const [runs, clock] = [[], new ManualClock()];
  const scheduleTimeout = (callback, ms, info) =>
    (['permission', 'idle'].includes(info.purpose) ? clock : systemClock).scheduleTimeout(callback, ms, info);
  const { host } = hostFor(t, {
    rules: [{ tool: 'guarded', decision: 'ask' }],
    scheduleTimeout,
    ...hostOptions,
  });
  const tools = Object.entries({
    twice: async ({ message = 'Where?' }, { ask }) => ({
      answers: [
        await ask({ ...TARGET_FORM, message }),
        await ask({ message: 'Sign in', url: 'https://example.com/in' }),
      ],
    }),
    bytes: () => new Uint8Array([1, 2]),
    guarded: () => 'done',
    hang: (_args, ctx) => ctx.progress({ message: 'working' }) ?? aborted(ctx.signal),
    lost: () => Promise.reject(new OutcomeUnknownError('connection_lost', 'the bank hung up')),
    [LONG_NAME]: () => ['a list'],
  }).map(([name, run]) => ({ name, run: (args, ctx) => runs.push(name) && run(args, ctx) }));
  return { host, runs, clock, provider: await connectProvider({ host, name: 'p', tools }) };
}

const WAYS = {
  HTTP: async (options) => overHttp(await serveMcp(options)),
  async stdio(options) {
    const [input, output] = [new PassThrough(), new PassThrough()];
    await serveMcpStdio({ ...options, input, output });
    return new StdioServerTransport(output, input);
  },
};
const call = (client, name, options) => client.callTool({ name, arguments: {} }, options);

for (const [way, open] of Object.entries(WAYS)) {
  for (const era of Object.keys(ERAS)) {
    test(`${era} over ${way}: names, results, forms, progress, cancel and list changes`, async (t) => {
      const { host, runs, provider } = await served(t);
      const changed = deferred();
      const client = await clientOver(t, await open({ host }), {
        era,
        onElicit: ({ mode }) =>
          mode === 'url' ? { action: 'accept' } : { action: 'accept', content: { target: 'prod' } },
        listChanged: { tools: { debounceMs: 0, onChanged: (_error, tools) => changed.resolve(tools) } },
      });
      const names = (await client.listTools()).tools.map(({ name }) => name);
      assert.equal(names.filter((name) => /^[\w-]{1,64}$/.test(name)).length, 6);
      assert.equal(allText(await call(client, names.at(-1))), '["a list"]');
      assert.equal((await call(client, 'p__bytes')).content[0].resource.blob, 'AQI=');
      assert.match(allText(await call(client, 'p__lost')), /outcome_unknown[\s\S]*Do not retry blindly/);
      const unknown = await failureOf(call(client, 'nope'));
      assert.equal(unknown.code, -32602);
      assert.match(unknown.message, /the tools are \w+__\w+/);

      const asked = await call(client, 'p__twice');
      assert.deepEqual(asked.structuredContent, {
        answers: [accept('prod'), { action: 'accept', values: {} }],
      });
      assert.deepEqual(JSON.parse(allText(asked)), asked.structuredContent);
      assert.equal(runs.filter((name) => name === 'twice').length, 1);

      const [stop, ended] = [new AbortController(), nextEvent(host, 'call_ended')];
      await failureOf(call(client, 'p__hang', { signal: stop.signal, onprogress: () => stop.abort() }));
      assert.equal((await ended).error.reason, 'cancelled');
      await provider.setTools([]);
      assert.deepEqual(await changed.promise, []);
    });
  }
}

for (const era of Object.keys(ERAS)) {
  test(`${era}: only an explicit yes runs a tool, and each no has its own reason`, async (t) => {
    const { host, runs, clock } = await served(t);
    const replies = [
      () => ({ action: 'decline' }),
      () => ({ action: 'cancel' }),
      () => ({ action: 'accept', content: {} }),
      () => {
        assert.equal(clock.pending('permission')[0].ms, 120_000);
        clock.fire('permission');
        return YES;
      },
      () => YES,
    ];
    const client = await clientOver(t, await WAYS.HTTP({ host }), { era, onElicit: () => replies.shift()() });
    while (replies.length > 1) assert.match(allText(await call(client, 'p__guarded')), /did not run/);
    assert.deepEqual(runs, []);
    assert.equal(allText(await call(client, 'p__guarded')), 'done');
    const trail = host.audit().reverse();
    assert.deepEqual(
      trail.map(({ reason }) => reason),
      ['declined', 'cancelled', 'accepted without allow: true', 'timed_out', undefined],
    );
    assert.deepEqual(
      [...new Set(trail.map(({ by, approver }) => `${by}, ${approver}`))],
      ['connector, connector tester'],
    );
  });

  test(`${era}: a request that is never answered does not block the next`, async (t) => {
    const { host } = await served(t);
    const first = deferred();
    const replies = [(signal) => first.resolve() ?? aborted(signal).then(() => YES), () => YES];
    const client = await clientOver(t, await WAYS.HTTP({ host }), {
      era,
      onElicit: (_params, signal) => replies.shift()(signal),
    });
    call(client, 'p__guarded').catch(() => {});
    await first.promise;
    assert.equal(allText(await call(client, 'p__guarded')), 'done');
  });

  test(`${era}: a client that cannot elicit is refused at once, or gets the session's surfaces`, async (t) => {
    const alone = await clientOver(t, await WAYS.HTTP(await served(t)), { era });
    assert.match(allText(await call(alone, 'p__guarded')), /did not declare elicitation/);
    assert.equal((await call(alone, 'p__twice')).structuredContent.answers[0].reason, 'unattended');

    const { host, client: surface } = await sessionRig(t, { host: { rules: [{ decision: 'ask' }] } });
    const result = call(await clientOver(t, await WAYS.HTTP({ host, sessionId: 's' }), { era }), 'p__echo');
    await surface.respondToPermission((await eventOf(surface, 'permission_request')).requestId, 'allow');
    assert.equal(allText(await result), '{}');
  });
}

test("2025: a client's error denies, and content: null is taken with a decline", async (t) => {
  const { host } = await served(t);
  const client = await clientOver(t, await WAYS.HTTP({ host }), { capabilities: { elicitation: {} } });
  client.fallbackRequestHandler = async ({ params }) =>
    params.message.startsWith('Allow')
      ? Promise.reject(new Error('no screen'))
      : { action: 'decline', content: null };
  assert.equal((await call(client, 'p__guarded')).isError, true);
  assert.match(host.audit()[0].reason, /^error: .*no screen/);
  assert.deepEqual((await call(client, 'p__twice')).structuredContent.answers, [
    { action: 'decline' },
    { action: 'decline' },
  ]);
});

test('2026: a requestState works once, and a call that nobody comes back to is cancelled', async (t) => {
  const { host, runs, clock } = await served(t);
  const client = await clientOver(t, await WAYS.HTTP({ host }), { era: '2026', onElicit: assert.fail });
  const round = (more) =>
    client.callTool({ name: 'p__twice', arguments: {}, ...more }, { allowInputRequired: true });
  const reply = {
    requestState: (await round()).requestState,
    inputResponses: { form: { action: 'decline' } },
  };
  assert.equal((await round(reply)).inputRequests.form.params.mode, 'url');
  assert.match((await failureOf(round(reply))).message, /has been used/);
  const ended = nextEvent(host, 'call_ended');
  clock.fire('idle');
  assert.deepEqual([(await ended).error.reason, runs], ['cancelled', ['twice']]);
});

test('HTTP: the token and Origin are checked, and a client that vanishes takes its form with it', async (t) => {
  const { host } = await served(t);
  const { url, token } = await serveMcp({ host });
  const status = async (headers) => (await fetch(url, { method: 'POST', body: '{}', headers })).status;
  assert.deepEqual(
    [await status({}), await status({ authorization: `Bearer ${token}`, origin: 'https://page.example' })],
    [401, 403],
  );
  const proxy = await httpProxy(t, url);
  const client = await clientOver(t, overHttp({ url: `${proxy.url}/mcp`, token }), {
    onElicit: () => proxy.dropStreams() ?? new Promise(() => {}),
  });
  call(client, 'p__twice').catch(() => {});
  assert.equal((await nextEvent(host, 'call_ended')).error.reason, 'cancelled');
});

for (const era of Object.keys(ERAS)) {
  test(`connectMcp to a ${era} server over HTTP: forms find their calls, a cut reply is unknown, and a restart is survived`, async (t) => {
    const far = await served(t);
    const { url, token } = await serveMcp({ host: far.host });
    const proxy = await httpProxy(t, url);
    // A server that knows nothing of 2026 turns its probe away.
    proxy.fault = (_line, { headers }) =>
      era === '2025' && headers['mcp-method'] === 'server/discover' ? 400 : undefined;
    const { host } = hostFor(t);
    const remote = { name: 'far', url: `${proxy.url}/mcp` };
    assert.match((await failureOf(connectMcp(host, remote))).message, /HTTP 401.*headers/);
    await connectMcp(host, { ...remote, headers: { Authorization: `Bearer ${token}` } });

    const ask = async (message) => {
      const onInteraction = (form) =>
        form.url ? { action: 'decline' } : accept(`${message} saw ${form.message}`);
      return (await host.call('p__twice', { message }, { onInteraction })).structuredContent.answers[0].values
        .target;
    };
    assert.deepEqual(await Promise.all(['a', 'b', 'c'].map(ask)), ['a saw a', 'b saw b', 'c saw c']);
    const cut = await failureOf(host.call('p__hang', {}, { onProgress: proxy.dropStreams }));
    assert.deepEqual(
      [cut.code, cut.reason, far.runs],
      ['outcome_unknown', 'connection_lost', ['twice', 'twice', 'twice', 'hang']],
    );

    await far.provider.setTools([{ name: 'fresh', run: () => 'new' }]);
    await host.waitForTool('p__fresh');

    const next = await served(t);
    proxy.target = (await serveMcp({ host: next.host, token })).url;
    await far.host.close();
    await host.waitForTool('p__bytes');
    assert.deepEqual([...(await host.call('p__bytes')).content[0].resource.blob], [1, 2]);
  });
}
