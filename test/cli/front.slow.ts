import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { CLI, scratchFile } from '../command.js';
import { allText, ERAS } from '../mcp/rig.js';
import { appOf, daemonOf, eventually, steered } from './running-rig.js';

test('apps of both revisions reach a daemon through mcp --url', async (t) => {
  const flags = [
    '--config',
    scratchFile({ mcpServers: { s: steered({ MARK: 'm' }) } }),
    '--token',
    'the-token',
  ];
  const first = await daemonOf(t, flags);
  const onElicit = () => ({ action: 'accept', content: { v: 'yes' } });
  const apps = await Promise.all(
    Object.keys(ERAS).map((era, at) =>
      appOf(t, ['--url', first.url + ['', '/mcp/'][at], '--token', first.token], { era, onElicit }),
    ),
  );
  await apps[1].client.listen({ toolsListChanged: true });
  const hold = async ({ client }, options) => {
    const ledger = scratchFile(undefined, 'ledger');
    let figure = 0;
    const onprogress = ({ progress }) => {
      figure = progress;
    };
    const result = client.callTool(
      { name: 's__hold', arguments: { ledger, release: `${ledger}.never` } },
      { onprogress, ...options },
    );
    await eventually(() => existsSync(ledger) && figure > 0);
    return { ledger, result };
  };

  await t.test('forms, progress and cancels pass', async () => {
    for (const app of apps) {
      assert.equal(await app.call('s__ask'), 'm yes');
      const stop = new AbortController();
      const { result } = await hold(app, { signal: stop.signal });
      await Promise.all([first.says(/s\/hold outcome_unknown/, () => stop.abort()), assert.rejects(result)]);
    }
  });

  await t.test(
    'a crash gives each call a true account, none is sent again, and later ones work',
    async () => {
      const held = await Promise.all(apps.map((app) => hold(app)));
      await first.stop('SIGKILL');
      for (const { result } of held)
        assert.deepEqual((await result)._meta['capbroker/error'], { code: 'outcome_unknown', ran: 'maybe' });
      for (const { client } of apps)
        assert.match(
          allText(await client.callTool({ name: 's__who' })),
          /cannot be reached.*\nThe tool did not run/,
        );
      const changes = apps.map((app) => app.changes);
      const second = await daemonOf(t, [...flags, '--port', new URL(first.url).port]);
      for (const app of apps) assert.equal(await app.call('s__ask'), 'm yes');
      await eventually(() => apps.every((app, at) => app.changes > changes[at]));
      for (const { ledger } of held) assert.equal(readFileSync(ledger, 'utf8'), 'ran\n');

      await hold(apps[0]).then(({ result }) => void result.catch(() => {}));
      await second.says(/s\/hold outcome_unknown/, () => void apps[0].client.close());
    },
  );

  await t.test('a wrong token is named', async (t) => {
    const { url } = await daemonOf(t, []);
    await assert.rejects(appOf(t, ['--url', url, '--token', 'wrong']), /401: The token is missing or wrong/);
  });
});

test('the front changes no digit, and ends its session when the app leaves', {
  timeout: 60_000,
}, async (t) => {
  const seen = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    seen.push([request.method, request.headers['mcp-session-id']]);
    response.writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': 'one' });
    response.end(body.replace(/"method":"[^"]*","params"/, '"result"'));
  }).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const value = '{"protocolVersion":"2025-11-25","n":12345678901234567891}';
  const url = `http://127.0.0.1:${server.address().port}`;
  const front = spawn(process.execPath, [CLI, 'mcp', '--url', url, '--token', 't'], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  t.after(() => front.kill());
  let stdout = '';
  front.stdout.on('data', (chunk) => {
    stdout += chunk;
    // Leaving cancels what is unanswered, so the app stays until it has its reply.
    if (stdout.endsWith('\n')) front.stdin.end();
  });
  front.stdin.write(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":${value}}\n`);
  await once(front, 'close');
  assert.equal(stdout, `{"jsonrpc":"2.0","id":1,"result":${value}}\n`);
  assert.deepEqual(seen, [
    ['POST', undefined],
    ['DELETE', 'one'],
  ]);
});
