import assert from 'node:assert/strict';
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { test } from 'node:test';
import { scratchFile, serving } from '../command.js';
import { httpProxy } from '../http-proxy.js';

const SUITE = [process.execPath, 'node_modules/@modelcontextprotocol/conformance/dist/index.js'];
const NO_SIGN_IN = ['client-registration', 'authorization-request', 'token-request'];
const KNOWN_FAILURES = {
  // Sampling is a capability that a client may leave out, and the 2026 revision deprecates it.
  'tools-call-sampling': ['tools-call-sampling'],
  // It looks in the list for a name with no prefix. The differential test compares whole schemas.
  'json-schema-2020-12': ['json-schema-2020-12-tool-found'],
  // Their metadata names another issuer than the one it was fetched for, and RFC 8414 has a client refuse that.
  'auth/metadata-var2': NO_SIGN_IN,
  'auth/metadata-var3': NO_SIGN_IN,
};
/** In client mode the suite listens on every interface, so it is given none but loopback. */
const ISOLATED = ['unshare', '-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

/** Runs the suite, and gives what it printed and the checks of each scenario. */
async function runSuite([command, ...args]) {
  const folder = dirname(scratchFile());
  const output = await new Promise((done) =>
    execFile(command, [...args, '-o', folder], (_, ...printed) => done(printed.join(''))),
  );
  const reports = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('checks.json'));
  const checksOf = (scenario) => {
    const report = reports.find((file) =>
      new RegExp(`^(server-)?${scenario}-\\d{4}-\\d\\d-\\d\\dT`).test(file),
    );
    assert.ok(report, output);
    return JSON.parse(readFileSync(join(folder, report), 'utf8'));
  };
  return { output, checksOf };
}

function assertPasses(scenario, { output, checksOf }) {
  const checks = checksOf(scenario);
  assert.deepEqual(
    checks.flatMap(({ id, status }) => (status === 'FAILURE' ? id : [])),
    KNOWN_FAILURES[scenario] ?? [],
    output,
  );
  if (KNOWN_FAILURES[scenario] === NO_SIGN_IN) assert.match(output, /Issuer mismatch/);
  // The polling scenario checks only what a server may leave out: streams that can be resumed.
  const isPassed = ({ status }) => status === (scenario === 'server-sse-polling' ? 'WARNING' : 'SUCCESS');
  assert.ok(KNOWN_FAILURES[scenario] || checks.some(isPassed), output);
}

test('through the gateway', async (t) => {
  const listed = execFileSync(SUITE[0], [SUITE[1], 'list', '--server'], { encoding: 'utf8' });
  const scenarios = [...listed.matchAll(/^ {2}- (\S+)/gm)].map(([, name]) => name);
  assert.ok(scenarios.length >= 32, listed);
  const suite = { command: process.execPath, args: [resolve('test/mcp/conformance-server.mjs')] };
  const config = scratchFile({ mcpServers: { suite } });
  const { url, token } = await serving(t, ['serve', '--config', config, '--store', ':memory:']);
  // The suite has no way to send a token.
  const proxy = await httpProxy(t, url);
  proxy.fault = (_line, { headers }) => void Object.assign(headers, { authorization: `Bearer ${token}` });
  const run = await runSuite([...SUITE, 'server', '--suite', 'all', '--url', `${proxy.url}/mcp`]);
  for (const scenario of scenarios) await t.test(scenario, () => assertPasses(scenario, run));
});

const skip =
  spawnSync(ISOLATED[0], [...ISOLATED.slice(1), 'true']).status !== 0 &&
  'It needs a network namespace: unshare and ip.';
const AUTH = [
  'metadata-default',
  'metadata-var1',
  'metadata-var2',
  'metadata-var3',
  'basic-cimd',
  'scope-from-www-authenticate',
  'scope-from-scopes-supported',
  'scope-omitted-when-undefined',
  'scope-step-up',
  'scope-retry-limit',
  'token-endpoint-auth-basic',
  'token-endpoint-auth-post',
  'token-endpoint-auth-none',
  'resource-mismatch',
  'pre-registration',
  '2025-03-26-oauth-metadata-backcompat',
  '2025-03-26-oauth-endpoint-fallback',
].map((name) => `auth/${name}`);
for (const scenario of ['tools_call', 'elicitation-sep1034-client-defaults', ...AUTH]) {
  const client = ['client', '--command', `${process.execPath} test/mcp/conformance-client.mjs`];
  test(`as a client: ${scenario}`, { skip }, async () =>
    assertPasses(scenario, await runSuite([...ISOLATED, ...SUITE, ...client, '--scenario', scenario])),
  );
}
