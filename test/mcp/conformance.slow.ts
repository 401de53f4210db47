import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { connectProvider, toolResult } from 'capbroker';
import { serveMcp } from 'capbroker/mcp';
import { scratchFile } from '../command.js';
import { httpProxy } from '../http-proxy.js';
import { hostFor } from './rig.js';

const SUITE = [process.execPath, 'node_modules/@modelcontextprotocol/conformance/dist/index.js'];
const NO_SIGN_IN = ['client-registration', 'authorization-request', 'token-request'];
const KNOWN_FAILURES = {
  // Labelled choices always go out as `oneOf`, and never in the deprecated spelling that this check asks for.
  'elicitation-sep1330-enums': ['elicitation-sep1330-legacy-enumnames'],
  // Their metadata names another issuer than the one it was fetched for, and RFC 8414 has a client refuse that.
  'auth/metadata-var2': NO_SIGN_IN,
  'auth/metadata-var3': NO_SIGN_IN,
};
/** In client mode the suite listens on every interface, so it is given none but loopback. */
const ISOLATED = ['unshare', '-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

async function assertPasses(scenario, [command, ...args]) {
  const folder = dirname(scratchFile());
  const output = await new Promise((done) =>
    execFile(command, [...args, '--scenario', scenario, '-o', folder], (_, ...printed) =>
      done(printed.join('')),
    ),
  );
  const report = readdirSync(folder, { recursive: true }).find((file) => file.endsWith('checks.json'));
  assert.ok(report, output);
  const checks = JSON.parse(readFileSync(join(folder, report), 'utf8'));
  assert.deepEqual(
    checks.flatMap(({ id, status }) => (status === 'FAILURE' ? id : [])),
    KNOWN_FAILURES[scenario] ?? [],
    output,
  );
  if (KNOWN_FAILURES[scenario] === NO_SIGN_IN) assert.match(output, /Issuer mismatch/);
  assert.ok(
    checks.some(({ status }) => status === 'SUCCESS'),
    output,
  );
}

const data = new Uint8Array([1, 2, 3]);
const image = { type: 'image', mimeType: 'image/png', data };
const resource = { type: 'resource', resource: { uri: 'test://one', mimeType: 'text/plain', text: 'one' } };
const giving =
  (...content) =>
  () =>
    toolResult({ content });
const asking = (fields) => (_args, ctx) =>
  ctx.ask({
    message: 'Please',
    fields: Object.entries(fields).map(([name, field]) => ({ name, label: name, ...field })),
  });
const choice = (kind, values, mark = '') => ({
  kind: `${kind}_select`,
  options: values.map((value) => ({ value, label: value + mark })),
});

/** For each server scenario, the tool that it calls. */
const SCENARIOS = {
  'tools-call-simple-text': ['test_simple_text', () => 'Some text.'],
  'tools-call-image': ['test_image_content', giving(image)],
  'tools-call-audio': ['test_audio_content', giving({ type: 'audio', mimeType: 'audio/wav', data })],
  'tools-call-embedded-resource': ['test_embedded_resource', giving(resource)],
  'tools-call-mixed-content': [
    'test_multiple_content_types',
    giving({ type: 'text', text: 'Mixed' }, image, resource),
  ],
  'tools-call-error': ['test_error_handling', () => Promise.reject(new Error('on purpose'))],
  'tools-call-with-progress': [
    'test_tool_with_progress',
    (_args, ctx) => {
      for (const current of [0, 50, 100]) ctx.progress({ current, total: 100 });
      return 'Done.';
    },
  ],
  'tools-call-elicitation': [
    'test_elicitation',
    asking({ username: { kind: 'string', required: true }, email: { kind: 'string', required: true } }),
  ],
  'elicitation-sep1034-defaults': [
    'test_elicitation_sep1034_defaults',
    asking({
      name: { kind: 'string', default: 'John Doe' },
      age: { kind: 'integer', default: 30 },
      score: { kind: 'number', default: 95.5 },
      status: { ...choice('single', ['active', 'inactive', 'pending']), default: 'active' },
      verified: { kind: 'boolean', default: true },
    }),
  ],
  'elicitation-sep1330-enums': [
    'test_elicitation_sep1330_enums',
    asking({
      untitledSingle: choice('single', ['option1', 'option2']),
      titledSingle: choice('single', ['value1', 'value2'], '!'),
      legacyEnum: choice('single', ['opt1', 'opt2'], '!'),
      untitledMulti: choice('multi', ['option1', 'option2']),
      titledMulti: choice('multi', ['value1', 'value2'], '!'),
    }),
  ],
};

for (const [scenario, [name, run]] of Object.entries(SCENARIOS)) {
  test(`as a server: ${scenario}`, async (t) => {
    const { host } = hostFor(t);
    await connectProvider({ host, name: 'suite', tools: [{ name, run }] });
    const { url, token } = await serveMcp({ host });
    // The suite has no way to send a token.
    const proxy = await httpProxy(t, url);
    proxy.fault = (_line, { headers }) => void Object.assign(headers, { authorization: `Bearer ${token}` });
    await assertPasses(scenario, [...SUITE, 'server', '--url', `${proxy.url}/mcp`]);
  });
}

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
  test(`as a client: ${scenario}`, { skip }, () =>
    assertPasses(scenario, [
      ...ISOLATED,
      ...SUITE,
      'client',
      '--command',
      `${process.execPath} test/mcp/conformance-client.mjs`,
    ]),
  );
}
