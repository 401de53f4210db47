// The client that MCP's conformance suite runs: a host that calls each tool of the server, accepts forms untouched,
// and opens the page of each URL step.
import { once } from 'node:events';
import { createHost } from 'capbroker';
import { connectMcp, loginMcp } from 'capbroker/mcp';

const { MCP_CONFORMANCE_SCENARIO: scenario, MCP_CONFORMANCE_CONTEXT: context = '{}' } = process.env;
const { client_id: clientId, client_secret: clientSecret } = JSON.parse(context);
const kept = new Map();
const store = { get: (key) => kept.get(key), set: (key, text) => void kept.set(key, text), delete: () => {} };
// The suite compares this address, and nothing fetches it.
const clientMetadataUrl = 'https://conformance-test.local/client-metadata.json';
const server = {
  name: 'suite',
  url: process.argv.at(-1),
  oauth: { clientId, clientSecret, clientMetadataUrl, store },
};

const host = createHost({
  async onInteraction({ url }, { signal }) {
    if (url) await Promise.all([fetch(url), once(signal, 'abort')]);
    return { action: 'accept' };
  },
});
try {
  // With no metadata at all, only a login takes a 401 for OAuth.
  if (scenario.endsWith('endpoint-fallback')) await loginMcp({ ...server, onUrl: fetch });
  await connectMcp(host, server);
  if (host.tools()[0]?.name === 'sign_in') await host.call('sign_in');
  for (const { name } of host.tools()) await host.call(name, name === 'add_numbers' ? { a: 5, b: 3 } : {});
} finally {
  await host.close();
}
