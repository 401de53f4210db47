// An app that calls one tool of each server. APP_UNDICI names a copy of undici with which it first sets APP_PROXY.
import assert from 'node:assert/strict';
import { createHost } from 'capbroker';
import { connectMcp } from 'capbroker/mcp';

const { APP_UNDICI, APP_PROXY } = process.env;
const undici = APP_UNDICI && (await import(APP_UNDICI));
const proxy = undici && new undici.ProxyAgent(APP_PROXY);
undici?.setGlobalDispatcher(proxy);
const host = createHost();
for (const [at, url] of process.argv.slice(2).entries()) {
  await connectMcp(host, { name: `s${at}`, url });
  assert.equal((await host.call(`s${at}/hello`)).content[0].text, 'Hello');
}
await host.close();
assert.equal(undici?.getGlobalDispatcher(), proxy);
