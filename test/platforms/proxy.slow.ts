import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { connect } from 'node:net';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream';
import { describe, test } from 'node:test';
import { promisify } from 'node:util';
import { scratchFile } from '../command.js';
import { app, serveHello } from './built-app.js';
import { installed } from './runtimes.js';

/** Only the proxy knows this name. */
const FAR = 'http://mcp.invalid/mcp';

/** A server, and a proxy that takes everything to it. `hosts` are those that the proxy was asked for. */
async function proxied(t) {
  const near = new URL(await serveHello(t)).origin;
  const hosts = new Set();
  const proxy = createServer((request, response) => {
    const { hostname, pathname } = new URL(request.url);
    hosts.add(hostname);
    const onward = forward(near + pathname, { method: request.method, headers: request.headers }, (reply) =>
      pipeline(reply, response.writeHead(reply.statusCode, reply.headers), () => {}),
    );
    pipeline(request, onward, () => {});
  }).on('connect', ({ url }, socket) => {
    hosts.add(url.split(':')[0]);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(Number(new URL(near).port), '127.0.0.1'), socket, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.after(() => proxy.close().closeAllConnections());
  return { near, hosts, proxy: `http://127.0.0.1:${proxy.address().port}` };
}

const run = (t, [program, ...flags], env, ...urls) =>
  promisify(execFile)(program, [...flags, 'proxied.mjs', ...urls], {
    env: { HOME: dirname(scratchFile()), DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1', ...env },
    cwd: app,
    signal: t.signal,
  });

const RUNTIMES = {
  'this Node': [{ path: process.execPath, skip: false }],
  'Node 22': [installed('node-22/bin/node')],
  'Node 24': [installed('node-24/bin/node')],
  'Node 26': [installed('node-26/bin/node')],
  Bun: [installed('bun/bin/bun')],
  Deno: [installed('deno/deno'), 'run', '-A', '--no-lock', '--node-modules-dir=manual'],
};

for (const [name, [runtime, ...flags]] of Object.entries(RUNTIMES)) {
  describe(name, { skip: runtime.skip, concurrency: 2, timeout: 60_000 }, () => {
    const variants = name.startsWith('Node') ? [{}, { NODE_USE_ENV_PROXY: '1' }] : [{}];
    for (const more of variants) {
      test(`HTTP_PROXY is used, but not for loopback ${Object.keys(more)}`, async (t) => {
        const { near, hosts, proxy } = await proxied(t);
        await run(t, [runtime.path, ...flags], { HTTP_PROXY: proxy, ...more }, FAR, near);
        assert.deepEqual([...hosts], ['mcp.invalid']);
      });
    }
    for (const APP_UNDICI of name.includes('Node') ? ['undici-6', 'undici'] : []) {
      test(`a dispatcher set with ${APP_UNDICI} is used for all, and stays set`, async (t) => {
        const { near, hosts, proxy } = await proxied(t);
        await run(t, [runtime.path], { APP_UNDICI, APP_PROXY: proxy }, FAR, near);
        assert.deepEqual([...hosts], ['mcp.invalid', '127.0.0.1']);
      });
    }
  });
}

test('a proxy that is no address is named, and not quoted', async (t) => {
  await assert.rejects(run(t, [process.execPath], { HTTPS_PROXY: 'me:hunter2@:bad' }, FAR), ({ stderr }) => {
    assert.match(stderr, /HTTPS_PROXY is not an address/);
    return !stderr.includes('hunter2');
  });
});
