import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { loadConfig } from '../../packages/cli/src/config/load.js';
import { startHost } from '../../packages/cli/src/config/start.js';
import { scratchFile } from '../command.js';
import { failureOf } from '../rig.js';

const load = (content, env = {}) => loadConfig(scratchFile(content), { env });
const namesOf = ({ entries }) => entries.map(({ name }) => name);
const variable = (name) => `$\{${name}}`;
const SERVERS =
  '{\n  // mine\n  "mcpServers": {\n    "é": { "command": "npx", "args": ["-y", "x",], },\n  },\n}\n';

test('a file loads however an editor saved it', async () => {
  const utf16 = Buffer.from(`\ufeff${SERVERS}`, 'utf16le');
  for (const saved of [
    SERVERS,
    `\ufeff${SERVERS}`,
    SERVERS.replaceAll('\n', '\r\n'),
    SERVERS.replaceAll('\n', '\r'),
    SERVERS.replace(/^ +/gm, '\u00a0'),
    utf16,
    Buffer.from(utf16).swap16(),
  ]) {
    const config = await load(saved);
    assert.deepEqual(
      [namesOf(config), config.entries[0].target.args, config.problems],
      [['é'], ['-y', 'x'], []],
    );
  }
});

test("each app's layout is found", async () => {
  const servers = {
    a: { type: 'stdio', command: 'a' },
    b: { url: 'https://example.com/mcp' },
    off: { command: 'c', disabled: true },
  };
  for (const layout of [
    { mcpServers: servers, globalShortcut: '' },
    { servers, inputs: [] },
    { 'editor.tabSize': 2, mcp: { servers } },
    { 'mcp.servers': servers },
  ])
    assert.deepEqual(namesOf(await load(layout)), ['a', 'b']);
});

test('variables are filled in, from the environment, the workspace, inputs and an envFile', async () => {
  const workspace = dirname(scratchFile('FROM_FILE=1\n', '.env'));
  const path = join(workspace, '.vscode', 'mcp.json');
  const args = ['A', 'env:A', 'B:-fallback', 'workspaceFolder', 'input:key'].map(variable);
  mkdirSync(dirname(path));
  writeFileSync(
    path,
    JSON.stringify({ servers: { a: { command: 'a', args: [...args, 8080], envFile: '.env' } } }),
  );
  const { target } = (await loadConfig(path, { env: { A: variable('B'), CAPBROKER_INPUT_KEY: 'k' } }))
    .entries[0];
  assert.deepEqual(
    [target.args, target.env],
    [[variable('B'), variable('B'), 'fallback', workspace, 'k', '8080'], { FROM_FILE: '1' }],
  );
});

test('a broken entry is named with its file and line, and the others load', async () => {
  const config = await load(
    `{ "mcpServers": {\n"unset": { "command": "a", "env": {\n"K": "${variable('NOPE')}" } },\n"odd": { "command": "b", "args": "--secret=1" },\n"fine": { "command": "c" } } }`,
  );
  assert.deepEqual(namesOf(config), ['fine']);
  assert.match(config.problems[0], /config\.json:3: mcpServers\.unset.*NOPE is not set/);
  assert.match(config.problems[1], /config\.json:4: mcpServers\.odd.*must be a list/);
  assert.doesNotMatch(config.problems[1], /secret/);
});

test('a key that does nothing for a provider or a program is named in a warning', async () => {
  const keys = { trustAnnotations: true, headers: { a: 'b' } };
  const config = await load({
    mcpServers: { local: { command: 'a', ...keys }, remote: { url: 'https://example.com/mcp', ...keys } },
    providers: { p: { command: 'p', ...keys } },
  });
  assert.deepEqual(namesOf(config), ['local', 'remote', 'p']);
  assert.deepEqual(
    config.warnings.map((warning) =>
      warning
        .match(/(\w+): "(\w+)" has no effect/)
        .slice(1)
        .join('.'),
    ),
    ['local.headers', 'p.headers', 'p.trustAnnotations'],
  );
});

test('a server and a provider take stopMs and inheritEnv, and a bad one is named', async () => {
  const config = await load({
    mcpServers: {
      a: { command: 'a', stopMs: 3000, inheritEnv: ['HOME'] },
      early: { command: 'a', stopMs: -1 },
      valued: { command: 'a', inheritEnv: ['KEY=secret'] },
    },
    providers: { b: { command: 'b', stopMs: 0, inheritEnv: false } },
  });
  assert.deepEqual(
    config.entries.map(({ target }) => [target.stopMs, target.inheritEnv]),
    [
      [3000, ['HOME']],
      [0, false],
    ],
  );
  assert.match(config.problems[0], /early\.stopMs: must be a number of milliseconds/);
  assert.match(config.problems[1], /valued\.inheritEnv.*a list of names/);
  assert.deepEqual(config.warnings, []);
});

test('bad syntax, and rules that would be passed over, stop everything', async () => {
  const refusals = [
    [
      '{\n"mcpServers": { "a": { "command": "C:\\Tools\\a" } } }',
      /config\.json:2:\d+: a backslash must be doubled/,
    ],
    [{ mcpServers: {}, rules: [{ tol: 'x', decision: 'deny' }] }, /rules/],
    [{ mcpServers: {}, permissions: [] }, /go in a list named "rules"/],
    [{ something: 1 }, /no "mcpServers"/],
    [undefined, /no such file/],
  ];
  for (const [content, reason] of refusals) assert.match((await failureOf(load(content))).message, reason);
});

test('an entry that hangs holds up neither the host nor its closing', async () => {
  const lines = [];
  const config = await load({ mcpServers: { mute: { command: 'sh', args: ['-c', 'cat >/dev/null'] } } });
  const { host } = await startHost({
    config,
    logger: { warn: (line) => lines.push(line) },
    signal: new AbortController().signal,
    waitMs: 1,
  });
  await host.close();
  assert.match(lines.join('\n'), /^.*mcpServers\.mute: it is still starting.*$/);
});
