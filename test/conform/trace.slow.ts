import assert from 'node:assert/strict';
import { test } from 'node:test';
import { capbroker, NATIVE, scratchFile } from '../command.js';

const TOKEN = 'a-secret-token';
/** A provider in JSON that logs on its standard output, and answers `garble` with half a line. */
const UNTIDY = `
const say = (frame) => console.log(JSON.stringify(frame));
const about = (name, fields) => say({ kind: 'client.capability.' + name, ...fields });
console.log('starting \\x1b[2J with {"token": "${TOKEN}"}');
say({ kind: 'link.hello', version: 1, name: 'untidy', token: '${TOKEN}' });
const tools = ['long', 'garble'].map((name) => ({ name, inputSchema: {} }));
about('register', { registrationId: '1', offers: [{ offerId: 'main', tools }] });
let tool;
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  for (const { kind, invocationId, ...frame } of [JSON.parse(line)].flat()) {
    tool = frame.tool ?? tool;
    if (kind.endsWith('.call')) about('accepted', { invocationId });
    if (!kind.endsWith('.admitted')) continue;
    const structuredContent = ['\\u202e${TOKEN}', 'x'.repeat(5000), { $bytes: 'AAEC' }, Array(5000).fill(0)];
    if (tool === 'long') about('result', { invocationId, result: { content: [], structuredContent } });
    else console.log('{"kind":"client.capability.result","token":"half');
  }
});`;
const untidy = scratchFile({ providers: { untidy: { command: process.execPath, args: ['-e', UNTIDY] } } });
const outline = (stderr) =>
  [...stderr.matchAll(/^\w+ ([<>]) \{"kind":"(?:client\.capability\.)?([\w.]+)"/gm)].map(
    ([, arrow, kind]) => `${arrow} ${kind}`,
  );

test('--trace shows both ways in order, cut short, inert and without the token', async () => {
  const { code, stderr } = await capbroker(['call', 'long', '--trace', '--json', '--config', untidy]);
  assert.equal(code, 0, stderr);
  const frames = outline(stderr);
  assert.equal(frames[0], '> link.hello');
  assert.deepEqual(frames.slice(1, 3).sort(), ['< link.welcome', '> register']);
  assert.deepEqual(frames.slice(3), [
    '< registered',
    '< call',
    '> accepted',
    '< admitted',
    '> result',
    '< release',
    '< link.close',
  ]);
  assert.match(stderr, /^untidy ! not a frame: starting \\u001b\[2J with \{"token": "\[token\]"\}$/m);
  assert.match(stderr, /"\\u202e\[token\]","x{200}… \(5000 characters\)","<3 bytes>",.*\(5000 items\)/);
  for (const hidden of [TOKEN, '\u001b', '\u202e']) assert.ok(!stderr.includes(hidden));
});

test('--trace shows a line that begins like a frame and does not parse', async () => {
  const { code, stderr } = await capbroker(['call', 'garble', '--trace', '--config', untidy]);
  assert.equal(code, 1);
  assert.match(stderr, /^untidy ! not a frame \(.*not JSON.*\): \{"kind":.*"token":"\[token\]$/m);
});

test('--trace spells out compact CBOR frames, and leaves standard output as it is', async () => {
  const args = ['call', 'echo', '{"a":1}', '--config', scratchFile({ providers: { native: NATIVE } })];
  const [traced, plain] = [await capbroker([...args, '--trace']), await capbroker(args)];
  assert.match(traced.stderr, /^native < \{"kind":"client.capability.call",.*"args":\{"a":1\}/m);
  assert.deepEqual([traced.stdout, outline(plain.stderr)], [plain.stdout, []]);
});

test('--trace says when it has nothing to show', async () => {
  const remote = await capbroker(['call', 'echo', '--trace', '--url', 'http://127.0.0.1:1', '--token', 'x']);
  assert.equal(remote.code, 2);
  assert.match(remote.stderr, /--trace goes with --config/);
  const empty = await capbroker(['call', 'echo', '--trace', '--config', scratchFile({ providers: {} })]);
  assert.match(empty.stderr, /this config starts none/);
});
