import assert from 'node:assert/strict';
import { test } from 'node:test';
import { commandTurns } from 'capbroker/session';
import { readArgs } from '../../packages/cli/src/call/args.js';
import { sessionRig } from '../sessions/rig.js';

const CHANGED = ['7123456789012345678', '[-9007199254740993]', '9007199254740993.0'];
const KEPT = ['9007199254740992', '"7123456789012345678"', '0.12345678901234567890', '1e30'];
const REFUSAL = /same digits; send it as a string/;

test('the command line refuses an integer that a double would change', async () => {
  for (const x of CHANGED) await assert.rejects(readArgs(`{"x":${x}}`), REFUSAL);
  for (const x of KEPT) assert.deepEqual(await readArgs(`{"x":${x}}`), { x: JSON.parse(x) });
});

test('a slash command with such an integer calls nothing', async () => {
  for (const x of CHANGED) {
    const said = [];
    const content = [{ type: 'text', text: `/echo {"x":${x}}` }];
    await commandTurns({ content, emitText: (text) => said.push(text), call: () => assert.fail('called') });
    assert.match(said.join(), REFUSAL);
  }
});

test('the API refuses such an integer in arguments and in an answer', async (t) => {
  const { request } = await sessionRig(t);
  for (const [path, body] of [
    ['/api/sessions/s/calls', `{"tool":"echo","args":{"x":${CHANGED[0]}}}`],
    ['/api/sessions/s/interactions/any', `{"action":"accept","values":{"x":${CHANGED[0]}}}`],
  ]) {
    const reply = await request('POST', path, body);
    assert.equal(reply.status, 400);
    assert.match(reply.body.error.message, REFUSAL);
  }
});
