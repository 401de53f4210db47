import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectMcp } from 'capbroker/mcp';
import fc from 'fast-check';
import { defaultLimits } from '#protocol';
import { findMessages, withExactNumbers } from '../../packages/mcp/src/inbound/reading/loose-json.js';
import { Reader } from '../../packages/mcp/src/inbound/reading/reader.js';
import { mendReply } from '../../packages/mcp/src/inbound/reading/replies.js';
import { deferred, failureOf } from '../rig.js';
import { eventOf, habitsChild, habitsRemote, openEvents, pageOf, resultOf } from './habits.mjs';
import { allText, hostFor } from './rig.js';

const HI = { content: [{ type: 'text', text: 'hi' }] };
const hi = JSON.stringify(HI);
const withMembers = (members) => `{"jsonrpc":"2.0","id":$ID,${members}}`;
const withData = (json) => withMembers(`"result":{"content":[],"structuredContent":${json}}`);

const MEAN_HI = [
  withMembers(`"result":${hi},"error":null`),
  withMembers(`"result":${hi},"took":3`),
  `{"id":$ID,"result":${hi}}`,
  `{"jsonrpc":1,"id":"$ID","result":${hi}}`,
  `[${resultOf(HI)}]`,
  `\ufeff${resultOf(HI)}`,
  `it's "50% {done...${resultOf(HI)} and more`,
  `{\n  "jsonrpc": "2.0",\n  "id": $ID,\n  "result": ${hi}\n}`,
  resultOf({ toolResult: HI }),
  resultOf({ content: [], toolResult: 'hi' }),
  resultOf('hi'),
  resultOf(HI.content),
  resultOf({ content: 'hi' }),
  resultOf({ content: HI.content[0] }),
  resultOf({ content: [null, { text: 'hi', annotations: { priority: 7 } }] }),
  resultOf({ ...HI, structuredContent: null, isError: 'false', _meta: 3 }),
];
const OTHERS = [
  [resultOf({ ...HI, isError: 'true' }), { ...HI, isError: true }],
  [resultOf({ content: [{ type: 'video', at: 1 }] }), '{"type":"video","at":1}'],
  [resultOf({ content: [{ type: 'text', text: 5 }] }), '5'],
  [resultOf({ zones: 3 }), '{"zones":3}'],
  [resultOf({ content: null }), 'Note from capbroker: the tool gave null for its content.'],
  [withMembers('"result":{"content":"a\tb"}'), 'a\tb'],
  [
    resultOf({ content: [{ type: 'image', data: 'data:image/png;base64,AQI=' }] }),
    { content: [{ type: 'image', mimeType: 'image/png', data: Uint8Array.of(1, 2) }] },
  ],
  [
    withData('{"id":7123456789012345678,"n":[NaN,-Infinity,9007199254740991,0.12345678901234566],"s":"NaN"}'),
    {
      content: [],
      structuredContent: {
        id: '7123456789012345678',
        n: ['NaN', '-Infinity', 9007199254740991, 0.12345678901234566],
        s: 'NaN',
      },
    },
  ],
];
const FAILURES = [
  [resultOf(null), /its result is null, with no content/],
  [resultOf({}), /its result is {}, with no content/],
  ['{"jsonrpc":"2.0","id":$ID}', /neither a result nor an error/],
  [withMembers('"error":{"message":"no key"}'), /no key$/],
  [withMembers('"error":"no key","result":null'), /no key$/],
  [withMembers('"result":{"content":[{"type":"te'), /it is not JSON/],
  ["{'result': None, 'jsonrpc': '2.0', 'id': $ID}", /it is not JSON/],
];
const WAYS = {
  stdio: (_t, options) => habitsChild(options),
  'stdio of 2026': (_t, options) => habitsChild({ ...options, modern: true }),
  JSON: (t, options) => habitsRemote(t, 'json', options),
  'SSE of 2026': (t, options) => habitsRemote(t, 'sse', { ...options, modern: true }),
  'old SSE': (t, options) => habitsRemote(t, 'old', options),
};

async function connected(t, target) {
  const { host } = hostFor(t);
  await connectMcp(host, { name: 'h', ...(await target) });
  return { host, say: (...texts) => host.call('say', { texts }) };
}

const ODD_START = {
  initialize: '{"id":$ID,"error":null,"result":{"capabilities":{"tools":true,"logging":null}}}',
  'tools/list': resultOf({
    nextCursor: null,
    tools: [
      { name: 'say', description: null, inputSchema: { required: null, properties: [] } },
      { name: 'bare', inputSchema: null },
      { name: 'deep', inputSchema: { properties: { a: { enum: null, required: true, default: null } } } },
      { name: 'bad', inputSchema: { type: 'array' } },
    ],
  }),
};

for (const [way, targetOf] of Object.entries(WAYS)) {
  test(`${way}: an odd reply is read if its meaning is plain, and otherwise ends its call`, async (t) => {
    const { host, say } = await connected(t, targetOf(t, { says: ODD_START }));
    const tools = Object.fromEntries(host.tools().map(({ name, inputSchema }) => [name, inputSchema]));
    assert.deepEqual(Object.keys(tools).sort(), ['bare', 'deep', 'say']);
    assert.deepEqual(tools.deep.properties, { a: { default: null } });
    const read = async ([text, expected]) => {
      const result = await say(text);
      if (typeof expected === 'string') assert.equal(allText(result), expected, text);
      else assert.deepEqual(result, expected, text);
    };
    const refuse = async ([text, expected]) => {
      const { code, message } = await failureOf(say(text));
      assert.equal(code, 'provider_failed', text);
      assert.match(message, expected);
    };
    const plain = MEAN_HI.map((text) => [text, 'hi']);
    await Promise.all([...[...plain, ...OTHERS].map(read), ...FAILURES.map(refuse)]);
  });
}

test('stdio: what a server logs is not taken for its reply', async (t) => {
  const { say } = await connected(t, habitsChild({ echoes: true }));
  const logged = [
    '{"level":"warn","id":$ID,"error":"retrying"}',
    '{"id":$ID,"user":"ann"}',
    `sending: ${resultOf(HI).slice(0, 50)}...`,
    `sending: ${resultOf({ content: 'redacted' })}`,
  ];
  assert.equal(allText(await say(...logged, resultOf(HI))), 'hi');
});

test('HTTP: a body is read whatever its type, and one with no reply ends its request', async (t) => {
  let answer;
  const intercept = ({ method }, response, texts) => method === 'tools/call' && answer(response, texts()[0]);
  const { say } = await connected(t, habitsRemote(t, 'json', { intercept }));
  const as = (status, type, body) => {
    answer = (response, reply) => response.writeHead(status, { 'content-type': type }).end(body(reply));
    return say(resultOf(HI));
  };
  for (const [status, type, body] of [
    [200, 'text/plain', (reply) => reply],
    [202, 'application/json', (reply) => reply],
    [200, 'application/json', eventOf],
    [200, 'text/event-stream', (reply) => reply],
    [200, 'text/event-stream', (reply) => `event: response\ndata: ${reply}`],
  ])
    assert.equal(allText(await as(status, type, body)), 'hi');
  for (const [status, body, expected] of [
    [200, '', /HTTP 200 and an empty body/],
    [202, '', /HTTP 202 and an empty body/],
    [200, '<h1>Sign in</h1>', /no reply to it in the body: <h1>Sign in/],
    [200, '{"jsonrpc":"2.0","id":999,"result":{}}', /no reply to it in the body/],
  ]) {
    const { ran, message } = await failureOf(as(status, 'application/json', () => body));
    assert.equal(ran, 'maybe');
    assert.match(message, expected);
  }
});

test('HTTP: a server may accept every request, and answer on its GET stream', async (t) => {
  const opened = deferred();
  const intercept = ({ method }, response, texts) => {
    if (method === 'GET') opened.resolve(openEvents(response));
    else if (!method.startsWith('tools/')) return false;
    else {
      response.writeHead(202).end();
      void opened.promise.then((stream) => stream.write(eventOf(texts()[0])));
    }
    return true;
  };
  const { say } = await connected(t, habitsRemote(t, 'json', { intercept }));
  assert.equal(allText(await say(resultOf(HI))), 'hi');
});

test('a start that fails says what the server said, or what was wrong with it', async (t) => {
  const refusal = withMembers('"error":{"code":-32603,"message":"API_KEY is not set"}');
  const starts = [
    [habitsChild({ says: { initialize: refusal } }), /did not start: API_KEY is not set/],
    [habitsRemote(t, 'old', { says: { 'tools/list': resultOf({}) } }), /it has no list of tools/],
    [habitsRemote(t, 'json', { says: { initialize: resultOf(null) } }), /initialize is malformed/],
    [habitsRemote(t, 'sse', { says: { 'tools/list': [] } }), /tools\/list ended with no answer/],
  ];
  await Promise.all(
    starts.map(([target, message]) =>
      assert.rejects(connected(t, target), { code: 'start_failed', message }),
    ),
  );
});

test('in the 2026 revision an empty cursor is followed, also where it meant the end', async (t) => {
  for (const [second, expected] of [
    [pageOf(['b']), ['a', 'b']],
    [pageOf(['a'], { nextCursor: '' }), ['a']],
    [withMembers('"error":{"code":-32602,"message":"bad cursor"}'), ['a']],
  ]) {
    const list = ({ params }) => (params.cursor === '' ? second : pageOf(['a'], { nextCursor: '' }));
    const { host } = await connected(
      t,
      habitsRemote(t, 'json', { modern: true, says: { 'tools/list': list } }),
    );
    assert.deepEqual(
      host.tools().map(({ name }) => name),
      expected,
    );
  }
});

test('tasks pass untouched, and the result of one is a tool result', () => {
  const task = { taskId: 't', status: 'working', ttl: null };
  const mend = (method, result) => mendReply({ id: 1, method, isModern: false }, { result }).result;
  for (const [method, result] of [
    ['tools/call', { task }],
    ['tools/call', { resultType: 'task', ...task }],
    ['tasks/get', task],
    ['tasks/cancel', task],
  ])
    assert.deepEqual(mend(method, result), result);
  assert.deepEqual(mend('tasks/result', { content: 'hi' }), HI);
});

test('the result inside a finished task keeps its digits', () => {
  const reader = new Reader({ limits: defaultLimits });
  reader.sent({ id: 1, method: 'tasks/get' });
  const reply = '{"id":1,"result":{"taskId":"t","result":{"structuredContent":7123456789012345678}}}';
  const [{ message }] = reader.read(Buffer.from(reply));
  assert.deepEqual(message.result, { taskId: 't', result: { structuredContent: '7123456789012345678' } });
});

const UNREAD = '{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error at 7"}}';

for (const way of ['stdio', 'old SSE'])
  test(`${way}: an error with no id ends the one call that it can be about`, async (t) => {
    const { host } = await connected(t, WAYS[way](t));
    const { code, message } = await failureOf(host.call('say', { texts: [UNREAD] }, { timeoutMs: 2_000 }));
    assert.equal(code, 'provider_failed');
    assert.match(message, /Parse error at 7/);
  });

test('an error with no id that may be about another message is logged, and ends no call', () => {
  const call = (id) => ({ id, method: 'tools/call' });
  const notice = { method: 'notifications/roots/list_changed' };
  const answered = resultOf(HI).replace('$ID', 1);
  // Objects are sent, and texts are read.
  const endedBy = (...steps) => {
    const lines = [];
    const reader = new Reader({ limits: defaultLimits, log: (_level, line) => lines.push(line) });
    const take = (step) =>
      typeof step === 'string'
        ? [...reader.read(Buffer.from(step))].map(({ asked }) => reader.settle(asked) && asked.id)
        : reader.sent(step);
    const [id] = steps.map(take).at(-1);
    assert.equal(/Parse error at 7/.test(lines.at(-1)), id === undefined);
    return id;
  };
  assert.equal(endedBy(notice, call(1), answered, call(2), UNREAD), 2);
  for (const steps of [
    [call(1), call(2), UNREAD],
    [call(1), notice, UNREAD],
    [call(1), { id: 'q', result: {} }, UNREAD],
    [notice, call(1), UNREAD],
    [call(1), notice, answered, call(2), UNREAD],
    [call(1), UNREAD, call(2), UNREAD],
    [call(1), UNREAD.replace('-32700', '-32603')],
    [call(1), `the other server said ${UNREAD}`],
  ])
    assert.equal(endedBy(...steps), undefined, JSON.stringify(steps));
});

test('a message is found whole amid any text, and only its inexact integers are respelled', () => {
  const noise = fc.string().filter((text) => !/"\s*:/.test(text));
  const exact = fc.jsonValue().filter((value) => !/\d{16}/.test(JSON.stringify(value)));
  const check = (before, value, big) => {
    const json = `{"id":1,"result":${JSON.stringify(value)},"big":${big}}`;
    const [found] = findMessages(withExactNumbers(`log ${before}${json}`)).values;
    assert.deepEqual([found.result, String(found.big)], [JSON.parse(json).result, String(big)]);
  };
  fc.assert(fc.property(noise, exact, fc.bigInt(-(2n ** 70n), 2n ** 70n), check), { seed: 1, numRuns: 300 });
});
