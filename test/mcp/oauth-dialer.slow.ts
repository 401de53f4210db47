// What a dialer promises about sign-in, with no lanes above it.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { connectProvider } from 'capbroker';
import { loginMcp, logoutMcp } from 'capbroker/mcp';
import { ManualClock } from 'capbroker/testkit';
import { resolveLimits } from '#protocol';
import { dialerOf } from '../../packages/mcp/src/inbound/dial.js';
import { tokenFile as fileStore } from '../../packages/mcp/src/inbound/oauth/token-file.js';
import { SignInRequired } from '../../packages/mcp/src/inbound/sign-in-required.js';
import { scratchFile } from '../command.js';
import { deferred, failureOf, textOf } from '../rig.js';
import {
  authorizationServer,
  browse,
  callbackOf,
  isListening,
  listening,
  protectedServer,
  sendJson,
} from './oauth-rig.js';
import { hostFor } from './rig.js';

const newFile = () => join(dirname(scratchFile()), 'state', 'tokens.json');
const never = new AbortController().signal;
const open = () => new Promise(() => {});
const person = (form) => {
  void browse(form.url);
  return open();
};

/** `signIn` runs as a real call, so its forms and timers are the host's own. */
async function dialing(t, options) {
  const clock = new ManualClock();
  const { host, lines } = hostFor(t, { scheduleTimeout: clock.scheduleTimeout });
  const dialer = dialerOf(options, {
    clock,
    signal: never,
    limits: resolveLimits({}),
    log: (_, line) => lines.push(line),
  });
  const run = (_args, ctx) =>
    dialer.signIn(ctx).then(
      () => 'in',
      ({ message }) => message,
    );
  await connectProvider({ host, name: 'p', tools: [{ name: 'sign_in', run }] });
  const dial = async () => {
    const { client, stop, ended } = await dialer.dial(false, () => {}, never);
    t.after(() => stop() ?? ended);
    return async (name) => (await client.callTool({ name, arguments: {} })).content[0].text;
  };
  const signIn = (onInteraction = person, more = {}) =>
    host.call('sign_in', {}, { onInteraction, ...more }).then(textOf);
  return { dial, signIn, clock, lines };
}

async function world(t, { overSse = false, oauth = {}, settings = {} } = {}) {
  const issuer = await authorizationServer(t, settings);
  const server = await protectedServer(t, issuer, { overSse });
  const tokenFile = newFile();
  const options = {
    name: 'notes',
    url: server.url,
    oauth: 'store' in oauth ? oauth : { tokenFile, ...oauth },
  };
  const login = (more = {}) => loginMcp({ ...options, onUrl: browse, ...more });
  return { issuer, server, tokenFile, options, login, ...(await dialing(t, options)) };
}

const needsSignIn = (work, pattern = /capbroker login notes/) =>
  assert.rejects(work, (error) => error instanceof SignInRequired && pattern.test(error.message));

for (const overSse of [false, true]) {
  test(`sign-in, refresh, more scope and a revoked grant, over ${overSse ? 'old SSE' : 'Streamable HTTP'}`, async (t) => {
    const { issuer, server, tokenFile, dial, signIn } = await world(t, { overSse });
    await needsSignIn(dial());
    assert.equal(issuer.registrations, 0);
    assert.equal(await signIn(), 'in');
    assert.deepEqual(
      [tokenFile, dirname(tokenFile)].map((path) => statSync(path).mode & 0o777),
      [0o600, 0o700],
    );
    const call = await dial();
    assert.equal(await call('read'), 'read 1');
    await issuer.expire();
    assert.equal(await call('read'), 'read 2');
    await needsSignIn(call('write'), /more access.*login notes --scope write/);
    assert.equal(await signIn(), 'in');
    assert.equal(await call('write'), 'write 3');
    await issuer.revoke();
    await needsSignIn(call('read'));
    assert.deepEqual(issuer.grants, ['authorization_code', 'refresh_token', 'authorization_code']);
    assert.deepEqual([server.runs, readdirSync(dirname(tokenFile))], [3, ['tokens.json']]);
  });
}

test('many connections of two dialers that share a file refresh once between them', async (t) => {
  const { issuer, options, login, dial } = await world(t);
  await login();
  const other = await dialing(t, options);
  const calls = await Promise.all(Array.from({ length: 24 }, (_, at) => (at % 2 ? dial : other.dial)()));
  for (let round = 1; round <= 3; round++) {
    await issuer.expire();
    await Promise.all(calls.map((call) => call('read')));
    assert.equal(issuer.grants.length, 1 + round);
  }
});

test("an app's store is used in place of a file, and a write that fails loses no token", async (t) => {
  const kept = new Map();
  const store = {
    get: (key) => kept.get(key),
    set: (key, value) => void kept.set(key, value),
    delete: (key) => void kept.delete(key),
  };
  const { issuer, server, options, login, dial, lines } = await world(t, { oauth: { store } });
  await login();
  assert.deepEqual([...kept.keys()], [server.url]);
  const calls = [await dial(), await (await dialing(t, options)).dial()];
  await issuer.expire();
  await Promise.all(calls.map((call) => call('read')));
  assert.equal(issuer.grants.length, 2);
  store.set = () => assert.fail('the keychain is locked');
  for (let round = 0; round < 2; round++) await issuer.expire().then(() => calls[0]('read'));
  assert.match(lines.join(), /will not outlast this process: the keychain is locked/);
  assert.deepEqual([await logoutMcp(options), await logoutMcp(options), kept.size], [true, false, 0]);
});

test('a token past its time is refreshed before it is sent', async (t) => {
  const { issuer, server, dial, signIn, clock } = await world(t);
  await needsSignIn(dial());
  await signIn();
  const call = await dial();
  const first = server.tokens.splice(0).at(-1);
  await clock.advance(2 * 3_600_000);
  await call('read');
  assert.deepEqual([issuer.grants.at(-1), server.tokens.includes(first)], ['refresh_token', false]);
});

test('an outage of the issuer asks nobody to sign in, and loses nothing', async (t) => {
  const { issuer, login, dial, clock } = await world(t);
  await login();
  const call = await dial();
  await issuer.expire();
  const faults = [
    [/HTTP 503/, async (request, response) => response.writeHead(503).end(await text(request))],
    [/HTTP 200/, (_, response) => response.end(`access_token=${issuer.secrets[1]}`)],
    [/over 1 MiB/, (_, response) => response.end(Buffer.alloc(2 ** 21))],
    [/no answer in 20 s/, () => clock.fire('request') ?? true],
  ];
  for (const [pattern, fault] of faults) {
    issuer.fault = (request, response) => request.url === '/token' && fault(request, response);
    const error = await failureOf(call('read'));
    assert.ok(!(error instanceof SignInRequired));
    assert.match(error.message, pattern);
    assert.ok(!issuer.secrets.some((secret) => inspect(error, { depth: 9 }).includes(secret)));
  }
  issuer.fault = () => false;
  assert.equal(await call('read'), 'read 1');
});

test('a code, a secret or a token that is echoed is not passed on', async (t) => {
  const client = { client_id: 'mine', client_secret: 'a-secret-of-the-app', application_type: 'native' };
  const clients = [
    {
      ...client,
      redirect_uris: ['http://127.0.0.1/callback'],
      grant_types: ['authorization_code', 'refresh_token'],
    },
  ];
  const oauth = { clientId: client.client_id, clientSecret: client.client_secret };
  const { issuer, server, tokenFile, login, dial } = await world(t, { oauth, settings: { clients } });
  issuer.fault = async (request, response) =>
    request.url === '/token' &&
    sendJson(
      response,
      { error: 'invalid_grant', error_description: request.headers.authorization + (await text(request)) },
      400,
    );
  assert.equal(
    (await failureOf(login())).message,
    'Sign-in to MCP server "notes" failed: the authorization server gave no token (HTTP 400, invalid_grant)',
  );
  issuer.fault = () => false;
  await login();
  const call = await dial();
  await issuer.expire();
  await call('read');
  assert.deepEqual(
    [issuer.registrations, readFileSync(tokenFile, 'utf8').includes(client.client_secret)],
    [0, false],
  );
  server.fault = (_, response, token) => {
    response
      .writeHead(500, token)
      .write(`bad ${token.slice(0, 9)}`, () => setImmediate(() => response.end(`${token.slice(9)}!`)));
    return true;
  };
  const error = await failureOf(call('read'));
  assert.match(error.message, /bad \*+!/);
  assert.ok(!issuer.secrets.some((secret) => inspect(error, { depth: 9 }).includes(secret)));
  server.fault = ({ id }, response, message) =>
    sendJson(response, { jsonrpc: '2.0', id, error: { code: 1, message } });
  assert.match((await failureOf(call('read'))).message, /^\*+$/);

  server.issuer = await authorizationServer(t);
  assert.match((await failureOf(login())).message, /now names .* oauth.clientSecret was for/);
});

test('tokens go to no other server, and a refresh token to no other issuer', async (t) => {
  const { issuer, server, options, login, dial } = await world(t);
  await login();
  const stranger = await protectedServer(t, issuer);
  await needsSignIn((await dialing(t, { ...options, url: stranger.url })).dial());
  assert.deepEqual(stranger.tokens, [undefined]);
  const seen = [];
  server.issuer = {
    url: await listening(t, (request, response) => response.end(String(seen.push(request.url)))),
    find: () => {},
  };
  await needsSignIn(dial());
  assert.deepEqual(seen, []);
});

test('a step that is accepted early keeps the timer still, and calls at once share one sign-in', async (t) => {
  const { issuer, dial, signIn, clock } = await world(t);
  await needsSignIn(dial());
  const [pages, waiting] = [[], []];
  const all = deferred();
  const eager = (form, { signal }) => {
    if (form.url) return pages.push(form.url) && { action: 'accept' };
    if (waiting.push(signal) === 3) all.resolve();
    return open();
  };
  const calls = ['a', 'b', 'c'].map((sessionId) => signIn(eager, { sessionId }));
  await all.promise;
  assert.match(await signIn(() => ({ action: 'decline' })), /declined/);
  assert.deepEqual([new Set(pages).size, clock.pending('execution')], [1, []]);
  assert.match(await browse(`${callbackOf(pages[0])}?code=x&state=y`), /not the sign-in/);
  assert.match(await browse(pages[0]), /You are signed in to notes/);
  assert.deepEqual(await Promise.all(calls), ['in', 'in', 'in']);
  assert.ok(waiting.every(({ aborted }) => aborted));
  assert.deepEqual([issuer.registrations, await isListening(callbackOf(pages[0]))], [1, false]);
});

test('tokens from a login elsewhere are taken up with no step', async (t) => {
  const { login, dial, signIn } = await world(t);
  await needsSignIn(dial());
  await login();
  assert.equal(await signIn(() => assert.fail('asked')), 'in');
  assert.equal(await (await dial())('read'), 'read 1');
});

test('a sign-in that is not done says why, and leaves no port or timer', async (t) => {
  const { issuer, dial, signIn, clock } = await world(t);
  await needsSignIn(dial());
  let page;
  const ending = async (answer, more) => {
    const onInteraction = (form) => {
      page = form.url;
      return answer(form);
    };
    const said = await signIn(onInteraction, more);
    assert.deepEqual(
      [await isListening(callbackOf(page)), clock.pending('request'), clock.pending('interaction')],
      [false, [], []],
    );
    return said;
  };
  assert.match(
    await ending(() => ({ action: 'decline' })),
    /"notes" failed: it was declined.*capbroker login notes/,
  );
  assert.match(await ending(() => ({ action: 'decline', reason: 'unattended' })), /nobody to ask/);
  assert.match(await ending(() => ({ action: 'cancel' })), /cancelled/);
  const stop = new AbortController();
  await assert.rejects(signIn(() => stop.abort() ?? { action: 'accept' }, { signal: stop.signal }));
  issuer.denies = true;
  assert.match(await ending(person), /access_denied: No\./);
  assert.equal(issuer.registrations, 1);
});

test('only a web page is shown, and a port that is taken is named', async (t) => {
  const { issuer, options, login } = await world(t);
  const metadata = await (await fetch(`${issuer.url}/.well-known/openid-configuration`)).json();
  const onUrl = () => assert.fail('shown');
  for (const [changed, pattern] of [
    [{ authorization_endpoint: 'file:///nowhere' }, /must be https/],
    [{ authorization_endpoint: 'http://example.invalid/' }, /must be https/],
    [{ registration_endpoint: undefined }, /give its oauth.clientId/],
  ]) {
    issuer.fault = (request, response) =>
      request.url.includes('.well-known') && sendJson(response, { ...metadata, ...changed });
    await assert.rejects(login({ onUrl }), pattern);
  }
  const callbackPort = Number(new URL(issuer.url).port);
  await assert.rejects(login({ oauth: { ...options.oauth, callbackPort } }), /is in use.*callbackPort/);
});

test('a damaged file is named, never quoted, and left alone', async (t) => {
  const { tokenFile, options, login, dial } = await world(t);
  mkdirSync(dirname(tokenFile));
  writeFileSync(tokenFile, 'half-a-secret');
  for (const work of [dial, login, () => logoutMcp(options)]) {
    const { message } = await failureOf(work());
    assert.match(message, /tokens\.json is damaged.*Remove it/);
    assert.doesNotMatch(message, /half-a/);
  }
  assert.equal(readFileSync(tokenFile, 'utf8'), 'half-a-secret');
});

test("writers of one file lose none of each other's entries, and a dead one's lock is broken", async () => {
  const path = newFile();
  mkdirSync(`${path}.lock`, { recursive: true });
  utimesSync(`${path}.lock`, 0, 0);
  const keys = Array.from({ length: 12 }, (_, at) => `key${at}`);
  await Promise.all(keys.map((key) => fileStore(path).set(key, key)));
  assert.deepEqual(await Promise.all(keys.map((key) => fileStore(path).get(key))), keys);
});

test('a 401 stays a plain error with no OAuth on offer, with oauth off, and with an Authorization', async (t) => {
  const { options } = await world(t);
  const plain = await listening(t, (_, response) => response.writeHead(401).end());
  for (const changed of [{ url: plain }, { oauth: false }, { headers: { Authorization: 'Bearer mine' } }]) {
    const { dial } = await dialing(t, { ...options, ...changed });
    await assert.rejects(dial(), /HTTP 401\); put its credentials in headers/);
  }
});
