// A real authorization server, an MCP server of the SDK's that takes only its tokens, and a browser.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';

export async function listening(t, handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export const sendJson = (response, body, status = 200) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

/**
 * Its refresh tokens are good for one use, and a second use ends the grant. `fault(request, response)` may answer in
 * its place. `secrets` is every code and token that it has given.
 */
export async function authorizationServer(t, settings = {}) {
  // It warns of each setting that is not fit for production.
  for (const level of ['warn', 'info']) t.mock.method(console, level, () => {});
  const { default: Provider } = await import('oidc-provider');
  const state = { grants: [], registrations: 0, secrets: [], denies: false, fault: (..._) => undefined };
  const url = await listening(t, async (request, response) => {
    if (await state.fault(request, response)) return;
    if (!request.url.startsWith('/interaction/')) return handle(request, response);
    const { params } = await provider.interactionDetails(request, response);
    if (state.denies)
      return provider.interactionFinished(request, response, {
        error: 'access_denied',
        error_description: 'No.',
      });
    const grant = new provider.Grant({ accountId: 'someone', clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(params.resource, params.scope);
    const result = { login: { accountId: 'someone' }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });
  const provider = new Provider(url, {
    scopes: ['openid', 'offline_access', 'read', 'write'],
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      resourceIndicators: {
        enabled: true,
        getResourceServerInfo: (_ctx, audience) => ({ scope: 'read write', audience }),
      },
    },
    pkce: { required: () => true },
    rotateRefreshToken: true,
    findAccount: (_ctx, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ...settings,
  });
  const handle = provider.callback();
  provider.on('grant.success', ({ oidc }) => state.grants.push(oidc.params.grant_type));
  provider.on('registration_create.success', () => state.registrations++);
  for (const kind of ['access_token', 'refresh_token', 'authorization_code'])
    provider.on(`${kind}.saved`, ({ jti }) => state.secrets.push(jti));
  const destroyAll = (kind) =>
    Promise.all(state.secrets.map(async (secret) => (await provider[kind].find(secret))?.destroy()));
  return Object.assign(state, {
    url,
    find: (token) => provider.AccessToken.find(token),
    expire: () => destroyAll('AccessToken'),
    revoke: () => Promise.all([destroyAll('AccessToken'), destroyAll('RefreshToken')]),
  });
}

/** `write` needs that scope. With `overSse` it speaks only the old transport. */
export async function protectedServer(t, issuer, { overSse = false } = {}) {
  const state = { issuer, runs: 0, tokens: [], fault: (..._) => undefined };
  const make = () => {
    const server = new McpServer({ name: 'notes', version: '1' });
    for (const name of ['read', 'write'])
      server.registerTool(name, {}, () => ({ content: [{ type: 'text', text: `${name} ${++state.runs}` }] }));
    return server;
  };
  const serve = overSse ? oldTransport(make) : toNodeHandler(createMcpHandler(make));
  const origin = await listening(t, async (request, response) => {
    if (request.url === '/about')
      return sendJson(response, { resource: url, authorization_servers: [state.issuer.url] });
    const refuse = (status, rest) =>
      response
        .writeHead(status, { 'www-authenticate': `Bearer resource_metadata="${origin}/about", ${rest}` })
        .end();
    const bearer = request.headers.authorization?.slice('Bearer '.length);
    state.tokens.push(bearer);
    const token = bearer && (await state.issuer.find(bearer));
    if (token?.aud !== url) return refuse(401, 'scope="read"');
    const body = request.method === 'POST' ? await json(request) : undefined;
    if (body?.params?.name === 'write' && !token.scopes.has('write'))
      return refuse(403, 'error="insufficient_scope", scope="write"');
    return state.fault(body, response, bearer) ?? serve(request, response, body);
  });
  const url = `${origin}/mcp`;
  return Object.assign(state, { url });
}

/** The SDK no longer has this transport's server side. */
export function oldTransport(make) {
  const sessions = [];
  return async (request, response, body) => {
    const session = sessions[/^\/post\/(\d+)$/.exec(request.url)?.[1]];
    if (session) return response.writeHead(202).end(() => session.onmessage(body));
    if (request.method !== 'GET') return response.writeHead(405).end();
    const transport = {
      start: async () => {},
      close: async () => {},
      send: async (message) => void response.write(`data: ${JSON.stringify(message)}\n\n`),
    };
    await make().connect(transport);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(`event: endpoint\ndata: /post/${sessions.push(transport) - 1}\n\n`);
  };
}

/** Follows redirects, with cookies, and gives the text of the last page. */
export async function browse(start) {
  const cookies = new Map();
  for (let url = start; ; ) {
    const response = await fetch(url, {
      redirect: 'manual',
      headers: { cookie: [...cookies.values()].join('; ') },
    });
    for (const cookie of response.headers.getSetCookie())
      cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    const text = await response.text();
    if (!response.headers.has('location')) return text;
    url = new URL(response.headers.get('location'), url);
  }
}

export const callbackOf = (page) => new URL(page).searchParams.get('redirect_uri');

export const isListening = (url) =>
  fetch(url).then(
    () => true,
    () => false,
  );
