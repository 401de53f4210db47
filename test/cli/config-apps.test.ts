// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables of config files
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { loadConfig } from '../../packages/cli/src/config/load.js';
import { openRequestSchema } from '../../packages/contract/src/requests.js';
import { modelSafeName } from '../../packages/host/src/model-names.js';
import { scratchFile } from '../command.js';
import { failureOf } from '../rig.js';

/** Writes files under a new home, and loads the first from the project `~/work`. A function is given both folders. */
async function load(files, { env = {}, cwd = 'work', ...surroundings } = {}) {
  const home = dirname(scratchFile());
  const work = join(home, 'work');
  for (const [name, given] of Object.entries(files)) {
    const content = typeof given === 'function' ? given({ home, work }) : given;
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(
      join(home, name),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 1),
    );
  }
  const config = await loadConfig(join(home, Object.keys(files)[0]), {
    env,
    home,
    cwd: join(home, cwd),
    ...surroundings,
  });
  const targets = Object.fromEntries(config.entries.map(({ name, target }) => [name, target]));
  return { ...config, targets, home, work };
}

/** What may be called, of the tools `read` and `write` of each server. A `?` marks one that asks first. */
const usable = ({ entries }) =>
  entries
    .flatMap(({ name, filterTools = () => true, asksFirst }) =>
      ['read', 'write'].filter(filterTools).map((tool) => `${name}/${tool}${asksFirst?.(tool) ? '?' : ''}`),
    )
    .join(' ');

const ADDRESS = 'https://example.com/mcp';
const TWO = { a: { command: 'a' }, b: { url: ADDRESS } };
const ALL = 'a/read a/write b/read b/write';
const ONLY_B = 'b/read b/write';
const NO_WRITE = 'a/read b/read b/write';
const withA = (keys) => ({ mcpServers: { ...TWO, a: { command: 'a', ...keys } } });
const TOML = `[mcp_servers.a]\ncommand = "a"\nKEYS\n[mcp_servers.b]\nurl = "${ADDRESS}"\n`;
const codex = (keys) => ({ '.codex/config.toml': TOML.replace('KEYS', keys) });
const zed = (agent) => ({ '.config/zed/settings.json': { context_servers: TWO, agent } });

test("an entry's own limits on its tools are applied, in any app's spelling", async () => {
  for (const keys of [
    ...['includeTools', 'enabled_tools', 'enabledTools', 'allowedTools', 'tools'].map((key) => ({
      [key]: ['read'],
    })),
    ...['excludeTools', 'disabled_tools', 'disabledTools'].map((key) => ({ [key]: ['write'] })),
    { includeTools: ['read(x)', 'write'], excludeTools: ['wr*'] },
  ]) {
    const config = await load({ 'c.json': withA(keys) });
    assert.deepEqual(
      [usable(config), config.problems, config.warnings],
      [NO_WRITE, [], []],
      JSON.stringify(keys),
    );
  }
  assert.equal(usable(await load({ 'c.json': withA({ includeTools: [] }) })), ONLY_B);
});

test('an entry is not started with a restriction that cannot be applied, and is with a key that is none', async () => {
  for (const keys of [
    { sandboxEnabled: 'maybe' },
    { sandbox: { gpu: false } },
    { excludeTools: 'write' },
    { exludeTools: ['write'] },
    { excludetools: ['write'] },
    { inculdeTools: [] },
    { blocked_tools: ['write'] },
    { skipTools: ['write'] },
    { denylist: ['write'] },
    { disable: true },
    { enabeld: false },
    { readOnly: true },
    { experimental_environment: 'remote' },
  ]) {
    const config = await load({ 'c.json': withA(keys) });
    assert.equal(usable(config), ONLY_B, JSON.stringify(keys));
    assert.match(
      config.problems[0],
      new RegExp(`c\\.json:5: mcpServers\\.a\\.${Object.keys(keys)[0]}: .*left out`),
    );
  }
  const harmless = {
    autoApprove: ['read'],
    alwaysAllow: [],
    readOnly: false,
    sandboxEnabled: false,
    sandbox: { a: 1 },
    trust: true,
    timeout: '30s',
    auth: 'none',
  };
  assert.equal(usable(await load({ 'c.json': withA(harmless) })), ALL);
  const native = await load({ 'c.json': { providers: { p: { command: 'p', excludeTools: ['write'] } } } });
  assert.match(native.problems[0], /p\.excludeTools.*"rules"/);
});

test("each app's restrictions hold, in the file or in the app's files around it", async () => {
  const beside = (settings) => ({ 'c.json': { mcpServers: TWO, ...settings } });
  const claude = (name, settings) => ({ 'work/.mcp.json': { mcpServers: TWO }, [name]: settings });
  const gemini = (name, settings) => ({
    'work/.gemini/settings.json': { mcpServers: TWO },
    [`.gemini/${name}`]: settings,
  });
  const rows = [
    [beside({ mcp: { excluded: ['A'] } }), ONLY_B],
    [beside({ mcp: { allowed: ['b'] } }), ONLY_B],
    [beside({ tools: { sandbox: 'docker' } }), ONLY_B],
    [
      beside({ tools: { exclude: ['mcp_a_write'], confirmationRequired: ['b__read'] } }),
      'a/read b/read? b/write',
    ],
    [beside({ disabledMcpServers: ['a'] }), ONLY_B],
    [beside({ disabledServers: { c: { command: 'c' } }, 'files.exclude': { x: true } }), ALL],
    [
      beside({ permissions: { deny: ['Bash(rm *)', 'mcp__a__write'], ask: ['mcp__b'] } }),
      'a/read b/read? b/write?',
    ],
    [
      claude('work/.claude/settings.local.json', {
        disabledMcpjsonServers: ['a'],
        enabledMcpjsonServers: ['a'],
      }),
      ONLY_B,
    ],
    [
      claude('.claude/settings.json', {
        permissions: { deny: ['mcp__*__write'] },
        sandbox: { enabled: true },
      }),
      'a/read b/read',
    ],
    [
      claude('.claude/settings.json', { permissions: { defaultMode: 'dontAsk', allow: ['*', 'mcp__b'] } }),
      ONLY_B,
    ],
    [claude('.claude/settings.json', { deniedMcpServers: [{ serverCommand: ['a'] }] }), ONLY_B],
    [claude('.claude/settings.json', { allowedMcpServers: [{ serverUrl: 'https://EXAMPLE.com' }] }), ONLY_B],
    [
      claude('.claude/settings.json', {
        allowedMcpServers: [{ serverUrl: 'https://*/mcp2' }, { serverName: 'b' }],
      }),
      '',
    ],
    [
      claude('.claude.json', ({ work }) => ({
        projects: { [work]: { disabledMcpServers: ['a'], allowedTools: [] } },
      })),
      ONLY_B,
    ],
    [claude('.claude.json', ({ home }) => ({ projects: { [home]: { disabledMcpServers: ['a'] } } })), ALL],
    [gemini('settings.json', { mcp: { excluded: ['a'] }, tools: { allowed: ['x'] } }), ONLY_B],
    [gemini('mcp-server-enablement.json', { a: { enabled: false }, b: { enabled: true } }), ONLY_B],
    [
      gemini(
        'policies/p.toml',
        '[[rule]]\nmcpName = "a"\ntoolName = "write"\ndecision = "deny"\n[[rule]]\ndecision = "deny"\nmodes = ["plan"]',
      ),
      NO_WRITE,
    ],
    [
      {
        'work/.cursor/mcp.json': { mcpServers: TWO },
        'work/.cursor/cli.json': { permissions: { deny: ['Mcp(a:write)'] } },
      },
      NO_WRITE,
    ],
    [{ 'work/.vscode/mcp.json': { servers: TWO, sandbox: { network: {} } } }, ALL],
    [
      {
        'work/.vscode/mcp.json': { servers: TWO },
        'work/.vscode/settings.json': { 'chat.mcp.access': 'none' },
      },
      '',
    ],
    [{ 'settings.json': { mcp: { servers: TWO }, 'chat.mcp.deniedServers': [{ serverName: 'a' }] } }, ONLY_B],
    [zed({ profiles: { write: { context_servers: { a: { tools: { write: false } } } } } }), NO_WRITE],
    [
      zed({
        default_profile: 'mine',
        profiles: { mine: { context_servers: { a: { tools: { read: true } } } } },
      }),
      'a/read',
    ],
    [
      zed({
        tool_permissions: {
          tools: { 'mcp:a:write': { default: 'deny' }, 'mcp:a:read': { default: 'confirm' } },
        },
      }),
      'a/read? b/read b/write',
    ],
    [codex('enabled = false'), ONLY_B],
    [
      codex('default_tools_approval_mode = "prompt"\ntools.read.approval_mode = "approve"'),
      'a/read a/write? b/read b/write',
    ],
    [{ ...codex(''), 'work/.codex/config.toml': 'mcp_servers.a.disabled_tools = ["write"]' }, NO_WRITE],
  ];
  for (const [files, expected] of rows)
    assert.equal(usable(await load(files)), expected, JSON.stringify(files));
  assert.match(
    (await load(rows[0][0])).warnings[0],
    /mcpServers\.a: is not started, because of .*c\.json:\d+: mcp\.excluded/,
  );
});

test('a restriction outside the entries that is misspelt, or cannot be read, stops everything', async () => {
  for (const [settings, reason] of [
    [{ mcp: { exclude: ['a'] } }, /c\.json:\d+: mcp\.exclude: looks like a restriction/],
    [{ mcp: { alowed: [] } }, /mcp\.alowed: looks like/],
    [{ disabledMCPServers: ['a'] }, /looks like a restriction/],
    [{ disabledTools: ['write'] }, /looks like a restriction/],
    [{ mcp: { excluded: 'a' } }, /mcp\.excluded: must be a list/],
    [{ permissions: { deny: ['write'] } }, /go in a list named "rules"/],
  ])
    assert.match((await failureOf(load({ 'c.json': { mcpServers: TWO, ...settings } }))).message, reason);
  const broken = load({
    'work/.mcp.json': { mcpServers: TWO },
    'work/.claude/settings.json': '{\n"permissions" }',
  });
  assert.match((await failureOf(broken)).message, /settings\.json:2:.*may restrict the servers/);
});

test('a sandbox or inheritEnv outside the entries leaves every program out, and says where it goes', async () => {
  const both = { mcpServers: TWO, providers: { p: { command: 'p' } } };
  for (const [key, value, meant = key] of [
    ['sandbox', { write: ['w'] }],
    ['sandbox', true],
    ['inheritEnv', false],
    ['inheritEnv', []],
    ['inherit_env', ['HOME'], 'inheritEnv'],
  ]) {
    const { targets, problems } = await load({ 'c.json': { ...both, [key]: value } });
    assert.deepEqual([Object.keys(targets), problems.length], [['b'], 2], key);
    for (const problem of problems) assert.match(problem, RegExp(`move it into each entry as "${meant}"`));
  }
  const open = await load({ 'c.json': { ...both, sandbox: false, inheritEnv: true } });
  assert.deepEqual(Object.keys(open.targets), ['a', 'b', 'p']);
  const { problems } = await load({ '.gemini/settings.json': { ...both, sandbox: true } });
  assert.equal(problems.filter((problem) => /Gemini CLI's sandbox/.test(problem)).length, 2);
});

test('a near miss of secrets or users stops everything, unless it is a server or belongs to the app', async () => {
  for (const [key, meant] of Object.entries({ secret: 'secrets', user: 'users', Users: 'users' }))
    for (const file of ['c.json', '.cursor/capbroker.json'])
      await assert.rejects(load({ [file]: { mcpServers: TWO, [key]: [{}] } }), RegExp(`write "${meant}"`));
  for (const files of [
    { 'c.json': { user: TWO.a } },
    { '.claude.json': { mcpServers: { a: TWO.a }, user: 'x' } },
  ])
    assert.equal((await load(files)).entries.length, 1);
});

test("a near miss of an entry's inheritEnv or sandbox leaves it out, and names the key", async () => {
  for (const [key, value, meant] of [
    ['inheritenv', false, 'inheritEnv'],
    ['inherit_env', ['HOME'], 'inheritEnv'],
    ['sandboxed', true, 'sandbox'],
    ['Sandbox', {}, 'sandbox'],
    ['sandbx', {}, 'sandbox'],
  ]) {
    const entry = { command: 'a', [key]: value };
    const { entries, problems } = await load({
      'c.json': { mcpServers: { a: entry }, providers: { p: entry } },
    });
    assert.deepEqual(
      [entries, problems.filter((each) => each.includes(`write "${meant}"`)).length],
      [[], 2],
      key,
    );
  }
});

test("a session's own server is refused if it carries a restriction", () => {
  const refusal = (keys) => openRequestSchema.safeParse(withA(keys)).error?.issues[0].message;
  for (const keys of [
    { excludeTools: ['x'] },
    { disabled: true },
    { sandboxEnabled: true },
    { sandbox: {} },
    { sandbox: { write: [] } },
    { inheritEnv: false },
  ])
    assert.match(refusal(keys), /looks like a restriction/);
  assert.equal(
    refusal({ type: 'stdio', disabled: false, autoApprove: ['x'], env: { DISABLE: '1' } }),
    undefined,
  );
});

test("~/.claude.json gives the user's servers, under those of the project at hand", async () => {
  const file = ({ home, work }) => ({
    mcpServers: { user: { command: 'u' }, both: { command: 'user' }, off: { command: '${UNSET}' } },
    projects: {
      [work]: {
        mcpServers: { both: { command: 'local' } },
        disabledMcpServers: ['off'],
        disabledMcpjsonServers: ['user'],
      },
      [join(home, 'wor')]: { mcpServers: { other: { command: 'o' } } },
    },
  });
  const { targets, problems, work } = await load({ '.claude.json': file });
  assert.deepEqual([Object.keys(targets), problems], [['user', 'both'], []]);
  assert.deepEqual(
    [targets.both.command, targets.both.cwd, targets.both.env],
    ['local', work, { CLAUDE_PROJECT_DIR: work }],
  );
  assert.equal((await load({ '.claude.json': file }, { cwd: 'work/src' })).targets.both.command, 'local');
});

test('a variable means what it means in the app whose file it is', async () => {
  const args = ['$A', '${A}', '$UNSET', '%A%', '~/x', 'a~'];
  const entry = { a: { command: 'a', args, env: { K: '%A%' } } };
  for (const [files, expected, value = '%A%', platform = 'linux'] of [
    [{ 'claude_desktop_config.json': { mcpServers: entry } }, ['$A', '1']],
    [{ '.gemini/settings.json': { mcpServers: entry } }, ['1', '1']],
    [{ '.gemini/settings.json': { mcpServers: entry } }, ['1', '1'], '1', 'win32'],
    [{ 'settings.json': { context_servers: entry } }, ['$A', '${A}']],
    [codex(`args = ${JSON.stringify(args)}\nenv.K = "%A%"`), ['$A', '${A}']],
  ]) {
    const { targets, home } = await load(files, { env: { A: '1' }, platform });
    assert.deepEqual(
      [targets.a.args, targets.a.env.K],
      [[...expected, '$UNSET', '%A%', `${home}/x`, 'a~'], value],
    );
  }
  const remote = { command: 'npx', args: ['Authorization:${AUTH}'], env: { AUTH: '${file:~/token}' } };
  const { targets } = await load({
    '.codeium/windsurf/mcp_config.json': { mcpServers: { remote } },
    token: 't\r\n',
  });
  assert.deepEqual([targets.remote.args, targets.remote.env], [remote.args, { AUTH: 't' }]);
  const gemini = await load({
    'work/.gemini/settings.json': {
      mcpServers: { a: { command: 'a', env: { K: '$K\\$K' } }, b: { command: 'b', env: { K: '$UNSET' } } },
    },
    'work/.env': 'K=k',
  });
  assert.deepEqual([gemini.targets.a.env, gemini.targets.a.cwd], [{ K: 'k$K' }, gemini.work]);
  assert.match(gemini.problems[0], /b\.env\.K: .*UNSET is not set/);
});

test('a program gets the PATH and the environment that its app would give it', async () => {
  const env = { PATH: '/bin', EDITOR: 'vi', GITHUB_TOKEN: 't', DB: 'postgres://u:p@h' };
  const servers = { a: { command: 'a', env: { PATH: '/own' } } };
  const programIn = async (files) => (await load(files, { env, platform: 'linux' })).targets.a;
  assert.equal((await programIn({ 'work/.vscode/mcp.json': { servers } })).env.PATH, '/bin:/own');
  const plain = await programIn({ 'c.json': { servers } });
  assert.deepEqual([plain.env.PATH, plain.inheritEnv], ['/own', undefined]);
  assert.deepEqual((await programIn({ '.gemini/settings.json': { mcpServers: servers } })).inheritEnv, [
    'PATH',
    'EDITOR',
  ]);
  const { inheritEnv } = await programIn(codex('env_vars = ["DB"]'));
  assert.deepEqual(
    Object.keys(env).filter((name) => inheritEnv.includes(name)),
    ['PATH', 'DB'],
  );
});

test("each app's address, headers and sign-in become the same target", async () => {
  const oauth = { clientId: 'id', clientSecret: 's', scopes: ['r', 'w'] };
  const { targets, warnings, problems, home } = await load(
    {
      'c.json': {
        mcpServers: {
          own: { url: ADDRESS, oauth: { ...oauth, callbackPort: 8080, tokenFile: '~/t.json' } },
          none: { serverUrl: ADDRESS, oauth: false },
          claude: { type: 'http', url: ADDRESS, oauth: { ...oauth, scopes: 'r w' } },
          cursor: { url: ADDRESS, auth: { CLIENT_ID: 'id', CLIENT_SECRET: '${env:S}', scopes: ['r', 'w'] } },
          gemini: {
            httpUrl: ADDRESS,
            oauth: { enabled: true, ...oauth, redirectUri: 'http://localhost:7777/cb', audiences: ['x'] },
          },
          codex: {
            url: ADDRESS,
            scopes: ['r', 'w'],
            oauth: { client_id: 'id', client_secret: 's' },
            http_headers: { A: 'a', authorization: 'old' },
            env_http_headers: { B: 'S', C: 'UNSET' },
            bearer_token_env_var: 'S',
          },
          tokenless: { url: ADDRESS, bearer_token_env_var: 'UNSET' },
        },
      },
    },
    { env: { S: 's' } },
  );
  const target = (oauth, headers = {}) => ({ url: ADDRESS, headers, oauth });
  assert.deepEqual(targets, {
    own: target({ ...oauth, callbackPort: 8080, tokenFile: join(home, 't.json') }),
    none: target(false),
    claude: target(oauth),
    cursor: target(oauth),
    gemini: target({ ...oauth, callbackPort: 7777 }),
    codex: target(oauth, { A: 'a', B: 's', Authorization: 'Bearer s' }),
  });
  assert.match(warnings.join('\n'), /^.*gemini: "oauth\.audiences" has no effect here\.$/);
  assert.match(problems.join('\n'), /^.*tokenless\.bearer_token_env_var: .*UNSET is not set.*$/);
});

test("Zed's older form is read, and its extension is named", async () => {
  const context_servers = {
    old: { command: { path: 'a', args: ['b'] }, settings: {} },
    extension: { settings: {} },
  };
  const { targets, problems, warnings } = await load({ 'settings.json': { context_servers } });
  assert.deepEqual([targets.old.command, targets.old.args, warnings], ['a', ['b'], []]);
  assert.match(problems[0], /only the editor can start its extension/);
});

test('an entry has the time that it asks for, if that is more, and no other entry does', async () => {
  const limitsOf = ({ entries }) => entries.map(({ timeoutMs, startupMs }) => [timeoutMs, startupMs]);
  const slow = await load(codex('tool_timeout_sec = 600\nstartup_timeout_sec = 90.5'));
  assert.deepEqual([slow.timeouts, limitsOf(slow)[0], slow.warnings], [{}, [600_000, 90_500], []]);
  const seconds = await load({ 'settings.json': { context_servers: TWO, context_server_timeout: 300 } });
  assert.deepEqual(limitsOf(seconds), Array(2).fill([300_000, undefined]));
  const own = await load({ 'c.json': { ...withA({ timeout: 600_000 }), timeouts: { timeoutMs: 5 } } });
  assert.equal(own.timeouts.timeoutMs, 5);
  assert.match(own.warnings[0], /"timeout" has no effect here\. Its calls have 5 ms/);
});

test('TOML loads however it was saved, and its faults have their line', async () => {
  const text = `model = "m"\n[permissions.x]\ny = 1\n[mcp_servers."é"]\n  command = 'C:\\a' # mine\nargs = [\n"x",\n1.10,\n]\n[mcp_servers."é".env]\nK = "v"\n[mcp_servers.bad]\ncommand = "b"\nargs = "secret"\n`;
  const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
  for (const saved of [
    text,
    `\ufeff${text}`,
    text.replaceAll('\n', '\r\n'),
    text.replace('  ', '\u00a0'),
    utf16,
    Buffer.from(utf16).swap16(),
  ]) {
    const { targets, problems } = await load({ 'config.toml': saved });
    assert.deepEqual(
      [targets.é.command, targets.é.args, targets.é.env],
      ['C:\\a', ['x', '1.10'], { K: 'v' }],
    );
    assert.match(problems.join('\n'), /^.*config\.toml:14: mcp_servers\.bad\.args: must be a list.*$/);
  }
  assert.match(
    (await failureOf(load(codex('cwd = "C:\\Users"')))).message,
    /config\.toml:3:\d+: a backslash/,
  );
  assert.match(
    (await failureOf(load(codex('command = "again"')))).message,
    /config\.toml:3:1: this is not TOML/,
  );
});

test('an empty config says that it is empty', async () => {
  for (const files of [
    { 'c.json': '' },
    { 'c.json': {} },
    { 'c.json': { mcpServers: {} } },
    { 'config.toml': '# nothing\n' },
    { 'config.toml': 'model = "m"' },
    { '.gemini/settings.json': { model: { name: 'm' } } },
    { '.claude.json': { projects: { '/elsewhere': { mcpServers: TWO } } } },
  ]) {
    const { entries, problems, warnings } = await load(files);
    assert.deepEqual([entries, problems], [[], []]);
    assert.match(warnings.at(-1), /is empty.*nothing to start/);
  }
});

test('a config whose entries are all off says so, and blames the line that does it', async () => {
  for (const files of [
    { 'c.json': { servers: { a: { command: 'a', disabled: true } } } },
    { 'c.json': { mcpServers: TWO, mcp: { allowed: [] } } },
  ])
    assert.match((await load(files)).warnings.at(-1), /c\.json: every entry is switched off, so/);
  const { warnings } = await load({
    ...codex(''),
    'work/.codex/config.toml': '[mcp_servers.b]\n[mcp_servers.a]\nenabled = false',
  });
  assert.match(warnings[0], /because of .*config\.toml:3: mcp_servers\.a\.enabled\.$/);
});

async function assertUsable(rows, surroundings) {
  for (const [files, expected] of rows)
    assert.equal(usable(await load(files, surroundings)), expected, JSON.stringify(files));
}

const SERVERS = { mcpServers: TWO };
const DENY_WRITE = { permissions: { deny: ['mcp__a__write'] } };
const DENY_A = { 'chat.mcp.deniedServers': [{ serverName: 'a' }] };
const onA = (keys) => ({ mcpServers: { a: keys } });
const zedTools = (tools) => ({ profiles: { write: { context_servers: { a: { tools } } } } });

/** An app's file, a file of the project that restricts it, and what is left. */
const IN_PROJECT = [
  [{ '.claude.json': SERVERS, 'work/.claude/settings.json': DENY_WRITE }, NO_WRITE],
  [{ 'work/.mcp.json': SERVERS, 'work/.claude/settings.local.json': DENY_WRITE }, NO_WRITE],
  [{ ...codex(''), 'work/.codex/config.toml': 'mcp_servers.a.disabled_tools = ["write"]' }, NO_WRITE],
  [{ ...codex(''), 'work/.codex/config.toml': 'mcp_servers.a.disable_tools = ["write"]' }, ONLY_B],
  [
    { '.gemini/settings.json': SERVERS, 'work/.gemini/settings.json': onA({ excludeTools: ['write'] }) },
    NO_WRITE,
  ],
  [
    { '.gemini/settings.json': SERVERS, 'work/.gemini/settings.json': onA({ excludeTools: 'write' }) },
    ONLY_B,
  ],
  [
    {
      '.gemini/settings.json': SERVERS,
      'work/.gemini/policies/p.toml': '[[rule]]\nmcpName = "a"\ndecision = "deny"',
    },
    ONLY_B,
  ],
  [{ ...zed(), 'work/.zed/settings.json': { context_servers: { a: { enabled: false } } } }, ONLY_B],
  [{ ...zed(), 'work/.zed/settings.json': { disable_ai: true } }, ''],
  [{ '.cursor/mcp.json': SERVERS, 'work/.cursor/mcp.json': onA({ disabled: true }) }, ONLY_B],
  [{ '.cursor/mcp.json': SERVERS, 'work/.cursor/cli.json': { permissions: { deny: ['Mcp(a)'] } } }, ONLY_B],
  ...Object.entries({
    '.vscode/settings.json': DENY_A,
    '.vscode/mcp.json': { servers: { a: { command: 'a', sandboxEnabled: true } } },
    'x.code-workspace': { settings: DENY_A },
    '.devcontainer/devcontainer.json': { customizations: { vscode: { settings: DENY_A } } },
  }).map(([name, content]) => [
    { '.config/Code/User/mcp.json': { servers: TWO }, [`work/${name}`]: content },
    ONLY_B,
  ]),
];

for (const cwd of ['work', 'work/src/deep'])
  test(`a project's restrictions hold for every app's servers, from ${cwd}`, () =>
    assertUsable(IN_PROJECT, { cwd, platform: 'linux' }));

test("a copy in the app's own folder loses no restriction", () => {
  const copyOf = (name) =>
    name.replace(/\.(mcp|claude)\.json$/, '.claude/x.json').replace(/\w+(?=\.\w+$)/, 'capbroker');
  const rows = IN_PROJECT.map(([files, expected]) => {
    const [[name, content], ...others] = Object.entries(files);
    return [Object.fromEntries([[copyOf(name), content], ...others]), expected];
  });
  return assertUsable(rows, { platform: 'linux' });
});

test('each folder of a project adds restrictions, and another file takes none away', () =>
  assertUsable(
    [
      [{ 'work/.mcp.json': SERVERS, 'work/src/.claude/settings.json': DENY_WRITE }, NO_WRITE],
      [{ 'work/.mcp.json': SERVERS, 'other/.claude/settings.json': DENY_WRITE }, ALL],
      [
        {
          '.claude.json': ({ work }) => ({
            ...SERVERS,
            projects: { [work]: { disabledMcpServers: ['a'] }, [join(work, 'src')]: {} },
          }),
        },
        ONLY_B,
      ],
      [
        {
          '.claude.json': SERVERS,
          '.claude/settings.json': { allowedMcpServers: ['b'] },
          'work/.claude/settings.json': { allowedMcpServers: ['a'] },
        },
        ONLY_B,
      ],
      [
        {
          ...zed(zedTools({ write: false })),
          'work/src/.zed/settings.json': { agent: zedTools({ write: true }) },
        },
        NO_WRITE,
      ],
      [
        {
          'work/.vscode/mcp.json': { servers: TWO },
          '.config/Code/User/settings.json': { 'chat.mcp.allowedServers': ['b'] },
          'work/.vscode/settings.json': { 'chat.mcp.allowedServers': ['a', 'b'] },
        },
        ONLY_B,
      ],
    ],
    { cwd: 'work/src', platform: 'linux' },
  ));

test("VS Code's settings hold inside a workspace file and a dev container", async () => {
  for (const wrap of [
    (settings) => ({ 'work/x.code-workspace': { settings: { mcp: { servers: TWO }, ...settings } } }),
    (settings) => ({
      'work/.devcontainer.json': { customizations: { vscode: { mcp: { servers: TWO }, settings } } },
    }),
  ]) {
    await assertUsable([
      [wrap(DENY_A), ONLY_B],
      [wrap({ 'chat.mcp.allowedServers': [{ serverName: 'b' }] }), ONLY_B],
      [wrap({ 'files.exclude': { x: true } }), ALL],
    ]);
    await assert.rejects(
      load(wrap({ 'chat.mcp.denyServers': ['a'] })),
      /denyServers: looks like a restriction/,
    );
  }
});

test("with Claude Code's allowManaged…Only, only the list in the same file allows", () => {
  const managed = (settings, own) => ({
    'work/.mcp.json': SERVERS,
    '.claude/settings.json': settings,
    'work/.claude/settings.json': own,
  });
  const own = { allowedMcpServers: ['a'] };
  return assertUsable([
    [managed({ allowManagedMcpServersOnly: true, allowedMcpServers: ['b'] }, own), ONLY_B],
    [managed({ allowManagedMcpServersOnly: false, allowedMcpServers: ['b'] }, own), ALL],
    [managed({ allowManagedMcpServersOnly: true }, own), ''],
    [
      managed(
        { allowManagedPermissionRulesOnly: true, permissions: { defaultMode: 'dontAsk', allow: ['mcp__b'] } },
        { permissions: { allow: ['mcp__a'] } },
      ),
      ONLY_B,
    ],
  ]);
});

test('a later entry of the same name replaces the earlier one, even if it does not start', async () => {
  for (const keys of ['"disabled": true', '"sandbox": "docker"', '"args": 1']) {
    const config = await load({
      'c.json': `{ "mcpServers": { "a": { "command": "a" },\n"a": { "command": "a", ${keys} } } }`,
    });
    assert.deepEqual(config.entries, []);
    assert.match(config.problems[0], /c\.json:1: mcpServers\.a: a later entry has the same name/);
  }
});

test('a restriction that is written twice, in two ways, starts nothing that it is about', async () => {
  const entry = (keys) =>
    `{ "mcpServers": { "a": { "command": "a", ${keys} }, "b": { "url": "${ADDRESS}" } } }`;
  for (const keys of [
    '"excludeTools": ["write"],\n"excludeTools": []',
    '"disabled": true,\n"disabled": false',
    '"sandboxEnabled": true,\n"sandboxEnabled": false',
    '"inheritEnv": false,\n"inheritEnv": true',
    '"readOnly": true,\n"readOnly": false',
    '"tools": { "write": { "enabled": false },\n"write": {} }',
    '"disabled": true,\n"command": { "path": "a", "disabled": false }',
  ]) {
    const config = await load({ 'c.json': entry(keys) });
    assert.equal(usable(config), ONLY_B, keys);
    assert.match(config.problems[0], /c\.json:2: .*is given twice/);
    assert.equal(
      usable(await load({ '.gemini/settings.json': SERVERS, 'work/.gemini/settings.json': entry(keys) })),
      ONLY_B,
    );
  }
  await assertUsable([
    [
      { 'c.json': entry('"excludeTools": ["write"], "excludeTools": ["write"], "args": [], "args": ["x"]') },
      NO_WRITE,
    ],
    [{ 'c.json': withA({ command: { path: 'a', disabled: true } }) }, ONLY_B],
  ]);
  for (const settings of [
    '"permissions": { "defaultMode": "dontAsk",\n"defaultMode": "default" }',
    '"allowedMcpServers": [],\n"allowedMcpServers": ["a"]',
    '"agent": { "tool_permissions": { "default": "deny",\n"default": "allow" } }',
    '"projects": { "WORK": { "disabledMcpServers": [] },\n"WORK": { "disabledMcpServers": ["a"] } }',
  ]) {
    const file = ({ work }) => `{ "mcpServers": {}, ${settings.replaceAll('"WORK"', JSON.stringify(work))} }`;
    await assert.rejects(load({ 'c.json': file }), /c\.json:2: .*is given twice/);
  }
});

test('a variable in a list of names is filled in, or its server is not started', async () => {
  const env = { TOOL: 'write', SERVER: 'a' };
  const beside = (settings) => ({ 'c.json': { ...SERVERS, ...settings } });
  await assertUsable(
    [
      [{ 'c.json': withA({ excludeTools: ['${TOOL}'] }) }, NO_WRITE],
      [{ 'c.json': withA({ includeTools: ['${UNSET:-read}'] }) }, NO_WRITE],
      [{ 'c.json': withA({ disabledTools: ['${UNSET}'] }) }, ONLY_B],
      [{ '.gemini/settings.json': withA({ excludeTools: ['$TOOL'] }) }, NO_WRITE],
      [{ '.gemini/settings.json': withA({ excludeTools: ['$UNSET'] }) }, ONLY_B],
      [codex('disabled_tools = ["${TOOL}"]'), ONLY_B],
      [beside({ mcp: { excluded: ['${SERVER}'] } }), ONLY_B],
      [beside({ disabledMcpServers: ['${SERVER}'] }), ONLY_B],
      [beside({ deniedMcpServers: [{ serverName: '${SERVER}' }] }), ONLY_B],
      [beside({ permissions: { deny: ['Bash(echo ${UNSET})', 'mcp__a__${TOOL}'] } }), NO_WRITE],
      [beside({ permissions: { deny: ['Mcp(a:${TOOL})'] } }), NO_WRITE],
    ],
    { env },
  );
  await assert.rejects(
    load(beside({ tools: { exclude: ['${UNSET}'] } })),
    /tools\.exclude.*UNSET is not set/,
  );
});

test("a tool is held back by capbroker's name for it too, and is never allowed by that", async () => {
  for (const name of ['a__write', 'a/write'])
    await assertUsable([
      [{ 'c.json': withA({ excludeTools: [name] }) }, NO_WRITE],
      [{ 'c.json': withA({ disabledTools: [name.replace('a', '*')] }) }, NO_WRITE],
      [codex(`tools."${name}".approval_mode = "prompt"`), 'a/read a/write? b/read b/write'],
      [{ 'c.json': { ...SERVERS, tools: { exclude: [name] } } }, NO_WRITE],
      [{ 'work/.mcp.json': SERVERS, '.claude/settings.json': { permissions: { deny: [name] } } }, NO_WRITE],
      [{ 'c.json': { ...SERVERS, permissions: { deny: [`Mcp(${name})`] } } }, NO_WRITE],
      [zed(zedTools({ [name]: false })), NO_WRITE],
      [zed({ tool_permissions: { tools: { [name]: { default: 'deny' } } } }), NO_WRITE],
    ]);
  const hashed = modelSafeName({ provider: 'o-n.x', name: 'read' });
  await assertUsable([
    [{ 'c.json': { servers: { 'o/n.x': { command: 'a', excludeTools: [hashed, 'o-n.x/write'] } } } }, ''],
    [{ 'c.json': withA({ excludeTools: ['a*', 'b__write'] }) }, ALL],
    [{ 'c.json': withA({ includeTools: ['a*'] }) }, ONLY_B],
  ]);
});

test('an address with no scheme is told what it lacks', async () => {
  const { problems } = await load({ 'c.json': { servers: { a: { url: 'localhost:3/mcp' } } } });
  assert.match(problems[0], /a\.url: must be an address that begins http/);
});
