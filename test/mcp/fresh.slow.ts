import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { connectMcp } from 'capbroker/mcp';
import { ManualClock } from 'capbroker/testkit';
import { listDueMs, runAfter } from '../../packages/mcp/src/inbound/list-pace.js';
import { failureOf } from '../rig.js';
import { CHANGED, eventOf, habitsRemote, openEvents, pageOf } from './habits.mjs';
import { hostFor } from './rig.js';

async function until(isSo) {
  while (!isSo()) await setImmediate();
}

/** A server whose `state` a test changes, and a host whose time passes only while a test waits for something. */
async function followed(t, { modern, ttlMs, listChanged = true, ...start } = {}) {
  const state = { names: ['a'], lists: 0, streams: [], status: 200, streamStatus: 200, ...start };
  const intercept = ({ id, method }, response) => {
    const isStream = method === 'GET' || method === 'subscriptions/listen';
    if (method === 'tools/list') state.lists++;
    const status = isStream ? state.streamStatus : method === 'tools/list' ? state.status : 200;
    if (status !== 200) return response.writeHead(status).end();
    if (!isStream) return false;
    const _meta = { 'io.modelcontextprotocol/subscriptionId': id };
    const params = { _meta, notifications: { toolsListChanged: true } };
    const ack = { jsonrpc: '2.0', method: 'notifications/subscriptions/acknowledged', params };
    openEvents(response).write(modern ? eventOf(JSON.stringify(ack)) : 'retry: 0\n\n');
    return state.streams.push(response);
  };
  const says = { 'tools/list': () => pageOf(state.names, { ttlMs }) };
  const clock = new ManualClock();
  // Only the waits between tries are hurried. A limit on a request that is under way must not run out.
  const isWait = ({ purpose }) => ['probe', 'reconnect', 'request'].includes(purpose);
  const scheduleTimeout = (callback, ms, info) =>
    isWait(info)
      ? clock.scheduleTimeout(callback, ms, info)
      : clearTimeout.bind(null, setTimeout(callback, ms));
  const { host } = hostFor(t, { scheduleTimeout, now: () => clock.now() });
  const target = await habitsRemote(t, 'json', { modern, listChanged, says, intercept });
  await connectMcp(host, { name: 'h', ...target });
  const passTimeUntil = (isSo) => until(() => isSo() || void clock.advance(100));
  const has = (name) => () => host.tools().some((tool) => tool.name === name);
  return { host, state, clock, has, passTimeUntil };
}

for (const modern of [false, true]) {
  const era = modern ? 2026 : 2025;

  test(`${era}: a change is picked up at once, and so is one made during an outage, after it`, async (t) => {
    const { host, state, clock, has, passTimeUntil } = await followed(t, { modern });
    await until(() => state.streams.length > 0);
    state.names = ['b'];
    state.streams[0].write(eventOf(CHANGED));
    await until(has('b'));

    Object.assign(state, { names: ['c'], status: 503, streamStatus: 503, lists: 0 });
    const began = clock.now();
    state.streams[0].end();
    await passTimeUntil(() => state.lists >= 8);
    assert.ok(clock.now() - began > 60_000);
    Object.assign(state, { status: 200, streamStatus: 200 });
    await passTimeUntil(() => has('c')() && state.streams.length > 1);
    assert.equal(host.health()[0].state, 'up');
  });

  test(`${era}: a server that refuses its stream starts, and is asked for its list instead`, async (t) => {
    const { state, has, passTimeUntil } = await followed(t, { modern, streamStatus: 405 });
    state.names = ['b'];
    await passTimeUntil(has('b'));
    assert.ok(state.lists <= 3);
  });
}

test('a list is fetched again when its time has run out', async (t) => {
  const { state, clock, has } = await followed(t, { modern: true, listChanged: false, ttlMs: 1_200 });
  state.names = ['b'];
  clock.advance(1_200);
  await until(has('b'));
  assert.equal(state.lists, 2);
});

test('a server that announces a change after every list is listed ever more slowly, until it calms down', () => {
  const history = { run: 0, failures: 0, polls: 0, isAnnounced: true, isDeaf: false, pages: 1 };
  let lists = 0;
  for (let ms = 0; ms < 60_000; lists++) {
    history.run = runAfter(history.run, 1);
    ms += listDueMs(history);
  }
  assert.ok(lists <= 14, `${lists} lists in a minute`);
  assert.equal(listDueMs({ ...history, run: runAfter(history.run, 1_000) }), 0);
});

test('startupMs bounds all the pages of a list together', async (t) => {
  const clock = new ManualClock();
  const { host } = hostFor(t, { scheduleTimeout: clock.scheduleTimeout, now: () => clock.now() });
  const list = ({ id }) => {
    clock.advance(25_000);
    return pageOf([], { nextCursor: `c${id}` });
  };
  const target = await habitsRemote(t, 'json', { says: { 'tools/list': list } });
  const { code, message } = await failureOf(connectMcp(host, { name: 'h', ...target }));
  assert.equal(code, 'start_failed');
  assert.match(message, /limits\.startupMs \(60000\)/);
});
