import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectMcp } from 'capbroker/mcp';
import { Splitter } from '../../packages/mcp/src/splitter.js';
import { failureOf } from '../rig.js';
import { bulkyChild, bulkyRemote, many } from './bulky.mjs';
import { allText, hostFor } from './rig.js';

const limits = { maxValues: 1_000_000 };
const OVER = /holds more than limits\.maxValues \(1000000\)/;
const EMPTIES = [many(250_001, '{}')];
const WAYS = {
  stdio: () => bulkyChild(),
  'JSON replies': (t) => bulkyRemote(t, 'json'),
  'SSE replies': (t) => bulkyRemote(t, 'sse'),
  'SSE replies of 2026': (t) => bulkyRemote(t, 'sse', { modern: true, newline: '\r' }),
  'old SSE': (t) => bulkyRemote(t, 'old', { newline: '\n' }),
};

async function connected(t, target) {
  const rig = hostFor(t, { limits });
  await connectMcp(rig.host, { name: 'bulky', ...target });
  return rig;
}

for (const [way, targetOf] of Object.entries(WAYS)) {
  test(`${way}: a message with too many values fails its own exchange, and no other`, async (t) => {
    const { host } = await connected(t, await targetOf(t));
    const held = host.call('hold');
    // Neither an inner id nor a bracket in a text may be taken for the message's own.
    const result = { content: [], structuredContent: { id: 0, text: '"}]\\', list: EMPTIES } };
    const { code, ran, message } = await failureOf(host.call('reply', { result }));
    assert.deepEqual({ code, ran }, { code: 'provider_failed', ran: 'yes' });
    assert.match(message, OVER);
    if (way !== 'JSON replies' && !way.endsWith('2026'))
      assert.match(allText(await host.call('ask', { properties: 1, padding: EMPTIES })), OVER);
    assert.equal(allText(await host.call('text', { bytes: 1_100_000 })).length, 1_100_002);
    await host.call('release');
    assert.equal(allText(await held), '"held"');
  });
}

test('a list of tools with too many values fails the start, and says why', async (t) => {
  const target = await bulkyRemote(t, 'json', { answers: { 'tools/list': { tools: EMPTIES } } });
  await assert.rejects(connected(t, target), { code: 'start_failed', message: OVER });
});

test('of a very long list of tools, the first are taken', async (t) => {
  const tools = [{ name: 'first' }, many(200_000, '{}')];
  const { host } = await connected(t, await bulkyRemote(t, 'json', { answers: { 'tools/list': { tools } } }));
  assert.equal(host.tools()[0].name, 'first');
});

test('a server that asks for too many fields is told the limit', async (t) => {
  const { host } = await connected(t, await bulkyRemote(t, 'sse'));
  assert.match(
    allText(await host.call('ask', { properties: 1_000 })),
    /a form of 1000 fields is over limits\.maxFormFields \(64\)/,
  );
});

test('the SDK itself stops at the first wrong blocks of a result', async (t) => {
  const { host } = await connected(t, await bulkyRemote(t, 'json'));
  const wrong = [many(400_000, '0')];
  for (const content of [wrong, [{ type: 'text', text: '', annotations: { audience: wrong } }]]) {
    const { code, ran } = await failureOf(host.call('reply', { result: { content } }));
    assert.deepEqual({ code, ran }, { code: 'provider_failed', ran: 'yes' });
  }
});

test('events are the same wherever their stream is cut, and one may not outgrow its room', () => {
  const stream = Buffer.from('a\nb\n\n\nc\n\nd\n');
  for (let cut = 0; cut <= stream.length; cut++) {
    const events = new Splitter({ bytes: 5, complaint: 'too long' }, '\n\n');
    const found = [stream.subarray(0, cut), stream.subarray(cut)].flatMap((chunk) => [...events.push(chunk)]);
    assert.deepEqual(found.map(String), ['a\nb\n\n', '\nc\n\n']);
    assert.throws(() => [...events.push(Buffer.from('more'))], /too long/);
  }
});
