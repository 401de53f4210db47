import assert from 'node:assert/strict';
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { createHost } from 'capbroker';
import { ManualClock } from 'capbroker/testkit';
import { coreOf } from '#host';
import { hostNameAmong } from '../../packages/cli/src/call/tool-name.js';
import { seeing } from '../../packages/cli/src/config/clients.js';
import { loadConfig, NO_CONFIG } from '../../packages/cli/src/config/load.js';
import { Member } from '../../packages/cli/src/config/member.js';
import { faultsOf, needingRestart } from '../../packages/cli/src/live/edit.js';
import { stderrLog } from '../../packages/cli/src/stderr-logger.js';
import { parse, withId } from '../../packages/mcp/src/outbound/front/message.js';
import { Questions } from '../../packages/mcp/src/outbound/front/questions.js';
import { beforeListing, hostNameOf } from '../../packages/mcp/src/outbound/latecomers.js';
import { scratchFile } from '../command.js';

const tool = (qualified) => ({ provider: qualified.split('/')[0], name: qualified.replace(/^.*?\//, '') });

test('no name that a client gives itself undoes what is said of its user', () => {
  const sees = seeing([
    { user: 'bo', includeTools: ['files/*'] },
    { name: 'ide', includeTools: ['*'], excludeTools: ['files__write'] },
  ]);
  const seen = (clientName, id) =>
    ['files/read', 'files/write', 'git/push', 'evil/files/read'].filter((name) =>
      sees(tool(name), { clientName, caller: id && { id } }),
    );
  assert.deepEqual(seen('other', 'bo'), ['files/read', 'files/write']);
  assert.deepEqual(seen('IDE', 'bo'), ['files/read']);
  assert.equal(seen('other', undefined).length, 4);
});

test('an item of clients that would hold nothing back is refused, with its place', async () => {
  const users = { ada: { token: 't', roles: ['call'] } };
  for (const [item, reason] of [
    [{ user: 'adda', excludeTools: ['x'] }, /json:1: clients.*"adda" is not in "users".*ada/],
    [{ user: 'ada' }, /needs "includeTools" or "excludeTools"/],
    [{ excludeTools: [], exclude: ['x'] }, /exclude"/],
  ])
    await assert.rejects(loadConfig(scratchFile({ users, clients: [item] })), reason);
});

test('an entry that was already broken does not block an edit, even if it has moved', () => {
  const broken = (...problems) => ({ ...NO_CONFIG, problems });
  assert.deepEqual(faultsOf(broken('c:9: a: bad', 'c:12: b: bad'), broken('c:3: a: bad'), 'c'), [
    'c:12: b: bad',
  ]);
});

test('a model, and the first users, are said to take a restart', () => {
  const next = { ...NO_CONFIG, model: { baseURL: 'x' }, users: [{ id: 'ada' }] };
  assert.match(needingRestart(next, NO_CONFIG, NO_CONFIG).join(), /"model".*"users"/);
  assert.deepEqual(needingRestart(next, next, NO_CONFIG), []);
});

test("a program that has inherited a new user's token is restarted", () => {
  const entry = { kind: 'mcp', name: 's', where: 'c:1', target: { command: 'x' } };
  const member = new Member(entry, { users: [] });
  const fits = (variables) => member.fits({ ...entry, where: 'c:2' }, { users: [{ variables }] });
  assert.deepEqual([fits([]), fits(['ADA_TOKEN'])], [true, false]);
});

test("a tool's own name comes before the one that the gateway shows for another", () => {
  assert.equal(hostNameAmong([tool('a/b')], 'a__b'), 'a/b');
  assert.equal(hostNameAmong([tool('a/b'), tool('outer/a__b')], 'a__b'), 'a__b');
});

test('a log that nobody reads stops growing, and later says how much it dropped', async () => {
  const output = new PassThrough();
  const log = stderrLog({ log: 'json' }, output);
  for (let count = 0; count < 300; count++) log.write('warn', `\u202e${'x'.repeat(10_000)}`);
  assert.ok(output.writableLength < 1.1 * 2 ** 20);
  let text = '';
  output.on('data', (chunk) => {
    text += chunk;
  });
  await once(output, 'drain');
  await once(output.end(), 'end');
  const lines = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).message);
  assert.match(lines.pop(), new RegExp(`^${300 - lines.length} lines .* dropped`));
  assert.ok(!text.includes('\u202e'));
});

test('a server that is starting holds up lists for a moment, and only the calls that may be its own', async (t) => {
  const [clock, host, stop] = [new ManualClock(), createHost(), new AbortController()];
  t.after(() => host.close());
  const late = { name: 'slow', since: clock.now(), arrived: new Promise(() => {}) };
  const setting = { core: coreOf(host, 'a test'), owner: { clock }, options: { latecomers: () => [late] } };
  const listing = beforeListing(setting);
  assert.ok(listing);
  await clock.advance(4_000);
  await listing;
  assert.equal(beforeListing(setting), undefined);
  assert.equal(hostNameOf(setting, 'other__x', 's', stop), 'other__x');
  const waiting = hostNameOf(setting, 'slow__x', 's', stop);
  assert.ok(waiting instanceof Promise);
  stop.abort();
  assert.equal(await waiting, 'slow__x');
});

test('giving a message another id changes nothing else', () => {
  const around = (id) =>
    `{"result":{"id":7,"s":"\\"id\\":1}\\\\","n":12345678901234567891},"x":"id","id":${id}}`;
  assert.equal(withId(parse(around('"a\\"b"')), 3).text, around(3));
});

test("a late answer to a dead server's question is not taken for the answer to its successor's", () => {
  const [questions, before, after] = [new Questions(), {}, {}];
  const ask = (stream) =>
    JSON.parse(questions.toApp(parse('{"id":0,"method":"elicitation/create"}'), stream)).id;
  const old = ask(before);
  assert.equal(JSON.parse(questions.withdraw(before)[0]).params.requestId, old);
  const fresh = ask(after);
  const answer = (id) => questions.toServer(parse(`{"id":${id},"result":{}}`))?.text;
  assert.deepEqual([answer(old), answer(fresh)], [undefined, '{"id":0,"result":{}}']);
});
