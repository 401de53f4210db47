// A call that was admitted and never begun, as each reader of a session sees it.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { NotBegunError } from 'capbroker';
import { serveMcp } from 'capbroker/mcp';
import { acpRig } from '../acp/rig.js';
import { allText, clientOver } from '../mcp/rig.js';
import { eventOf, outcomeOf, raise, scratchFolder, sessionRig } from './rig.js';

const run = () => Promise.reject(new NotBegunError('the bank is busy', { code: 'provider_overloaded' }));
const tools = [{ name: 'pay', run }];
const NOT_RUN = { code: 'provider_overloaded', ran: 'no', message: 'pay: the bank is busy' };

test('its record says that it did not run, also after a restart, and the audit trail keeps the approval', async (t) => {
  const { client, server, serve } = await sessionRig(t, {
    tools,
    store: join(scratchFolder(), 'sessions.db'),
    host: { rules: [{ tool: 'pay', decision: 'ask' }] },
  });
  const asked = await raise(client, 'pay');
  await client.respondToPermission(asked.requestId, { decision: 'allow', scope: 'once' });
  assert.deepEqual((await outcomeOf(client, asked)).error, NOT_RUN);
  await server.close();

  const { client: again, overview } = await serve();
  const accounts = [
    await again.getCall(asked.callId),
    ...(await overview.calls()),
    await eventOf(again, 'call_ended'),
  ];
  assert.deepEqual(
    accounts.map(({ error }) => error),
    [NOT_RUN, NOT_RUN, NOT_RUN],
  );
  assert.deepEqual(
    (await overview.audit()).map(({ decision }) => decision),
    ['allow'],
  );
});

test('an editor whose turn made the call is told that it did not run', async (t) => {
  const { session, until } = await acpRig(t, { tools });
  await session.prompt('/pay');
  assert.deepEqual((await until(({ status }) => status === 'failed')).rawOutput, { error: NOT_RUN });
});

test('an MCP client is told that it did not run', async (t) => {
  const { host } = await sessionRig(t, { tools });
  const { url, token } = await serveMcp({ host });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const client = await clientOver(t, new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  const result = await client.callTool({ name: 'p__pay', arguments: {} });
  assert.match(allText(result), /the bank is busy.*\nThe tool did not run\./);
  assert.deepEqual(result._meta['capbroker/error'], { code: 'provider_overloaded', ran: 'no' });
});
