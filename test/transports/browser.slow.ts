import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { createHost } from 'capbroker';
import { build } from 'esbuild';
import { launch, skip } from '../chromium.js';
import { failureOf, IDLE, nextEvent, textOf } from '../rig.js';
import { fixture } from './bundle.js';
import { pattern } from './fixtures/tools.js';
import { serve } from './servers.js';

test('a provider in a Chromium page', { skip }, async (t) => {
  const browser = await launch(t);
  const { outputFiles } = await build({
    entryPoints: [fixture('page')],
    bundle: true,
    write: false,
    platform: 'browser',
    alias: {
      '#transport': fileURLToPath(
        new URL('../../packages/transport/src/internal-browser.ts', import.meta.url),
      ),
    },
  });
  const server = createServer((_request, response) => response.setHeader('content-type', 'text/html').end());
  const origin = `http://${await serve(t, server)}`;
  const page = await browser.newPage();
  await page.goto(origin);
  await page.addScriptTag({ content: outputFiles[0].text });
  const joinFromPage = ({ url, token }, encoding) =>
    page.evaluate((address) => globalThis.join(address), { url, token, encoding });

  await t.test('is refused unless its origin is allowed, even with the token', async (t) => {
    const host = createHost();
    t.after(() => host.close());
    await assert.rejects(joinFromPage(await host.listen()), /allowedOrigins/);
    assert.deepEqual(host.stats(), IDLE);
  });

  for (const encoding of ['cbor', 'json']) {
    await t.test(`sends bytes, keeps a form across a drop and closes cleanly, in ${encoding}`, async (t) => {
      const host = createHost();
      t.after(() => host.close());
      const listening = await host.listen({ server, allowedOrigins: [origin] });
      let socket;
      server.once('upgrade', (request) => {
        socket = request.socket;
      });
      await joinFromPage(listening, encoding);

      const length = 2 * 2 ** 20;
      const { content } = await host.call('bytes', { length });
      assert.ok(Buffer.alloc(length, pattern(251)).equals(content[0].data));

      const resumed = nextEvent(host, 'provider_link_changed', ({ provider }) => provider.link === 'up');
      const onInteraction = () => {
        socket.destroy();
        return { action: 'accept', values: { who: 'Ada' } };
      };
      assert.equal(textOf(await host.call('greet', {}, { onInteraction })), 'Greeting 1 is for Ada');
      await resumed;

      const gone = nextEvent(host, 'provider_disconnected');
      await failureOf(host.call('leave'));
      assert.equal((await gone).reason, 'the provider closed');
      assert.deepEqual(host.stats(), IDLE);
    });
  }
});
