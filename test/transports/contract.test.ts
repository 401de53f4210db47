import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { test } from 'node:test';
import { Worker } from 'node:worker_threads';
import { connectProvider, createHost } from 'capbroker';
import { deferred, failureOf, IDLE, nextEvent, textOf } from '../rig.js';
import { bundle, scratch } from './bundle.js';
import { asMessagePortMain } from './fixtures/electron-port.js';
import { contractTools, pattern } from './fixtures/tools.js';
import { certificate, serve } from './servers.js';

const [childFile, workerFile] = [bundle('child'), bundle('worker')];

async function inWorker(t, host, workerData) {
  const worker = new Worker(workerFile, {
    workerData,
    transferList: workerData.port ? [workerData.port] : [],
    execArgv: [],
  });
  t.after(() => worker.terminate());
  await Promise.race([host.waitForTool('echo'), once(worker, 'exit')]);
  return () => worker.terminate();
}

const overStdio = (encoding) => async (_t, host) => {
  await host.spawn({ name: 'p', command: process.execPath, args: [childFile, encoding], restart: false });
  const { pid } = (await host.call('about')).structuredContent;
  return () => process.kill(pid, 'SIGKILL');
};

const overPort = (electron) => (t, host) => {
  const { port1, port2 } = new MessageChannel();
  host.accept(electron ? asMessagePortMain(port1) : port1);
  return inWorker(t, host, { port: port2, electron });
};

const dialling =
  (listenOptions, providerOptions = {}) =>
  async (t, host) => {
    const { url, token } = await host.listen(listenOptions);
    return inWorker(t, host, { url, token, ...providerOptions });
  };

/** Each joins the provider to `host`, and resolves with a function that ends it without a goodbye. */
const transports = {
  'stdio in CBOR': overStdio('cbor'),
  'stdio in JSON': overStdio('json'),
  'a local socket in CBOR': dialling({ socketPath: join(scratch, 'cbor.sock') }),
  'a local socket in JSON': dialling({ socketPath: join(scratch, 'json.sock') }, { encoding: 'json' }),
  "Node's MessagePort": overPort(false),
  "a port shaped like Electron's": overPort(true),
  'ws in CBOR': dialling({}),
  'ws in JSON': dialling({}, { encoding: 'json' }),
  async "the app's http server"(t, host) {
    const server = http.createServer();
    await serve(t, server);
    return dialling({ server })(t, host);
  },
  async wss(t, host) {
    const { key, cert } = await certificate();
    const server = https.createServer({ key, cert });
    await serve(t, server);
    return dialling({ server }, { tls: { ca: cert } })(t, host);
  },
  async 'the same process'(t, host) {
    const accept = t.mock.method(host, 'accept');
    const provider = await connectProvider({ host, name: 'p', tools: contractTools(() => provider.close()) });
    return () => accept.mock.calls[0].arguments[0].destroy();
  },
};

for (const [way, joinOver] of Object.entries(transports)) {
  test(`a provider over ${way}`, async (t) => {
    const host = createHost({ limits: { resumeGraceMs: 20 } });
    t.after(() => host.close());
    await joinOver(t, host);

    await t.test('gives each of many calls its own result', async () => {
      const sent = Array.from({ length: 200 }, (_, n) => ({ n, text: 'line\nbreak \u2028 é 🙂' }));
      const results = await Promise.all(sent.map((args) => host.call('echo', args)));
      assert.deepEqual(
        results.map((result) => result.structuredContent),
        sent,
      );
    });

    await t.test('asks a form and gets its answer', async () => {
      const onInteraction = () => ({ action: 'accept', values: { who: 'Ada' } });
      assert.equal(textOf(await host.call('greet', {}, { onInteraction })), 'Greeting 1 is for Ada');
    });

    await t.test('delivers a result larger than a message whole', async () => {
      const length = 9 * 2 ** 20;
      const { content } = await host.call('bytes', { length });
      assert.ok(Buffer.alloc(length, pattern(251)).equals(content[0].data));
    });

    await t.test('streams in order, past the flow-control window', async () => {
      const chunks = [];
      await host.call('stream', { pieces: 100 }, { onChunk: async (chunk) => void chunks.push(chunk) });
      const expected = Array.from({ length: 100 }, (_, piece) => Buffer.alloc(1000, piece));
      assert.ok(Buffer.concat(chunks).equals(Buffer.concat(expected)));
    });

    await t.test('aborts the tool of a cancelled call', async () => {
      const stop = new AbortController();
      const error = await failureOf(
        host.call('hang', {}, { signal: stop.signal, onProgress: () => stop.abort() }),
      );
      assert.deepEqual([error.code, error.reason], ['outcome_unknown', 'cancelled']);
      assert.deepEqual((await host.call('cancellations')).structuredContent, { cancellations: 1 });
    });

    await t.test('says goodbye when it closes, and leaves the host holding nothing', async () => {
      const gone = nextEvent(host, 'provider_disconnected');
      await failureOf(host.call('leave'));
      assert.equal((await gone).reason, 'the provider closed');
      assert.deepEqual(host.stats(), IDLE);
    });

    await t.test('leaves a running call outcome_unknown when it is lost', async () => {
      const other = createHost({ limits: { resumeGraceMs: 20 } });
      t.after(() => other.close());
      // A local socket's path can have only one listener.
      await host.close();
      const lose = await joinOver(t, other);
      const running = deferred();
      const gone = nextEvent(other, 'provider_disconnected');
      const failure = failureOf(other.call('hang', {}, { onProgress: running.resolve }));
      await running.promise;
      await lose();
      const { code, reason, ran } = await failure;
      assert.deepEqual([code, reason, ran], ['outcome_unknown', 'connection_lost', 'maybe']);
      await gone;
      assert.deepEqual([other.tools(), other.stats()], [[], IDLE]);
    });
  });
}
