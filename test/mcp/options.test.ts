import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { connectMcp } from 'capbroker/mcp';
import { failureOf } from '../rig.js';
import { memoOverHttp } from './memo-rig.js';
import { hostFor } from './rig.js';

async function serverFor(t) {
  const { host } = hostFor(t);
  const { url } = await memoOverHttp(t);
  const connect = (options) => connectMcp(host, { name: 'm', url, ...options });
  const refusalOf = async (options) => {
    const error = await failureOf(connect(options));
    assert.ok(error instanceof TypeError, inspect(error));
    return error;
  };
  return { connect, refusalOf };
}

test('a header or a password that cannot be sent is refused, and never quoted', async (t) => {
  const { connect, refusalOf } = await serverFor(t);
  for (const value of ['SECRET\nmore', 'SECRET\0', 'SECRET\u0001', 'SECRET…']) {
    const error = await refusalOf({ headers: { 'X-Key': value } });
    assert.match(error.message, /headers.*X-Key.*line break/);
    assert.doesNotMatch(inspect(error), /SECRET/);
  }
  assert.doesNotMatch(inspect(await refusalOf({ headers: { 'X-Key: SECRET': '' } })), /SECRET/);
  assert.doesNotMatch(inspect(await refusalOf({ url: 'http://me:SECRET@127.0.0.1:3/mcp' })), /SECRET/);
  await connect({ headers: { 'X-Key': 'as read from a file\n', 'X-Count': 3 } });
});

test('a url with no scheme is refused with the remedy', async (t) => {
  const { refusalOf } = await serverFor(t);
  assert.match((await refusalOf({ url: 'localhost:3/mcp' })).message, /url: .*begin it with http:\/\//);
});

test("another app's restriction is refused, and a harmless key is not", async (t) => {
  const { connect, refusalOf } = await serverFor(t);
  for (const restriction of [
    { excludeTools: ['memo'] },
    { includeTools: [] },
    { disabled_tools: ['memo'] },
    { disabled: true },
    { filterTool: () => false },
  ])
    assert.match(
      (await refusalOf(restriction)).message,
      new RegExp(`"${Object.keys(restriction)}".*filterTools`),
    );
  const harmless = {
    type: 'http',
    disabled: false,
    excludeTools: [],
    enabled: undefined,
    autoApprove: ['memo'],
  };
  await connect({ ...harmless, inheritEnv: false, filterTools: () => true });
});
