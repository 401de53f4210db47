import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serveMcp } from 'capbroker/mcp';
import { coreOf } from '#host';
import { failureOf } from '../rig.js';
import { behind, DONE, rawClient } from './fidelity-rig.js';
import { resultOf } from './habits.mjs';
import { clientOver, overHttp } from './rig.js';

const properties = { limit: { type: 'integer' }, force: { type: 'boolean' } };
const WORK = { name: 'work', inputSchema: { type: 'object', properties, required: ['limit'] } };

test("a client's arguments reach the server as they are, but never get round a rule", async (t) => {
  const { host, calls } = await behind(t, [WORK]);
  const request = await rawClient(host);
  const call = async (args) => (await request('tools/call', { name: 's__work', arguments: args })).result;
  for (const args of [{ limit: '5' }, { force: 'true' }]) {
    assert.deepEqual(await call(args), DONE);
    assert.deepEqual(calls.pop().arguments, args);
  }
  assert.equal((await failureOf(host.call('work', { limit: '5' }))).code, 'invalid_arguments');

  coreOf(host, 'A test').setTerms({
    rules: [{ tool: 'work', when: 'args.force == true', decision: 'deny' }],
  });
  assert.equal((await call({ limit: 5, force: 'true' }))._meta['capbroker/error'].ran, 'no');
  assert.deepEqual(calls, []);
  assert.deepEqual(await call({ limit: '5', force: false }), DONE);
});

test("a server's bare structuredContent reaches a client with no block added", async (t) => {
  const bare = { content: [], structuredContent: { n: 5 } };
  const request = await rawClient((await behind(t, [WORK], { reply: () => resultOf(bare) })).host);
  assert.deepEqual((await request('tools/call', { name: 's__work', arguments: { limit: 1 } })).result, bare);
});

test("a server's enumNames reach a client", async (t) => {
  const choice = { type: 'string', title: 'A', enum: ['x', 'y'], enumNames: ['X', 'Y'] };
  const params = { message: 'Which?', requestedSchema: { type: 'object', properties: { a: choice } } };
  const asking = {
    resultType: 'input_required',
    inputRequests: { q: { method: 'elicitation/create', params } },
  };
  const reply = ({ inputResponses }) => resultOf(inputResponses ? DONE : asking);
  const { host } = await behind(t, [WORK], { reply, modern: true });
  const shown = [];
  const onElicit = ({ requestedSchema }) => shown.push(requestedSchema.properties.a) && { action: 'decline' };
  const client = await clientOver(t, overHttp(await serveMcp({ host })), { onElicit });
  await client.callTool({ name: 's__work', arguments: { limit: 1 } });
  assert.deepEqual(shown, [choice]);
});
