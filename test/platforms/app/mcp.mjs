import assert from 'node:assert/strict';
import { createHost } from 'capbroker';
import { connectMcp } from 'capbroker/mcp';

const host = createHost();
await connectMcp(host, { name: 'remote', url: process.argv[2] });
assert.equal((await host.call('hello')).content[0].text, 'Hello');
await host.close();
console.log('done');
