import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { test } from 'node:test';
import { modelSafeName } from 'capbroker';
import { capbroker, NATIVE, scratchFile } from '../command.js';

const FILESYSTEM = resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');

/** A config with its servers on line 2, and a rule to a line from line 4. */
function configOf(sections, rules) {
  const lines = rules.map((rule) => JSON.stringify(rule)).join(',\n');
  const file = scratchFile(
    `{\n${JSON.stringify(sections).slice(1, -1)},\n"rules": [\n${lines}\n]}`,
    'capbroker.json',
  );
  return (...args) =>
    capbroker([...args, '--config', 'capbroker.json'], { cwd: dirname(file), env: { HOME: home } });
}

const home = dirname(scratchFile());
const files = { command: process.execPath, args: [FILESYSTEM, home] };

test("the manual's two rules allow reads, and ask before a write outside the folder", async () => {
  const manual = readFileSync('docs/rules.md', 'utf8');
  const rules = JSON.parse(/```json\n"rules": (.*?)```/s.exec(manual)[1]);
  assert.equal(rules.length, 2);
  const run = configOf({ mcpServers: { files } }, rules);
  mkdirSync(join(home, 'scratch'));
  symlinkSync(home, join(home, 'scratch/up'));
  const write = (path) => run('call', 'write_file', JSON.stringify({ path, content: 'text' }));
  const [inside, ...outside] = await Promise.all(
    [`${home}/scratch/a`, `${home}/scratch/up/b`, 'b'].map(write),
  );
  assert.deepEqual([inside.code, inside.stderr], [0, '']);
  for (const { stderr } of outside) assert.match(stderr, /pass --yes/);
  assert.deepEqual([existsSync(`${home}/scratch/a`), existsSync(`${home}/b`)], [true, false]);
  assert.match((await run('call', 'list_directory', JSON.stringify({ path: home }))).stdout, /scratch/);

  const { stdout } = await run('explain', 'files__write_file', '{"path": "/etc/hosts"}');
  assert.ok(stdout.startsWith('files/write_file: ask\n') && manual.includes(stdout), stdout);
});

test('explain answers from the config alone wherever it can', async () => {
  const mark = scratchFile();
  const server = { command: process.execPath, args: ['-e', 'fs.writeFileSync(process.argv[1], "")', mark] };
  const limits = { excludeTools: ['wipe'], tools: { edit: { approval_mode: 'prompt' } } };
  const run = configOf(
    {
      mcpServers: { files: { ...server, ...limits }, 'my files': { ...server, trustAnnotations: true } },
      users: { operator: { token: 'secret', roles: ['ops'] } },
    },
    [
      { tool: 'deploy', when: "'ops' in caller.roles", decision: 'allow' },
      { tool: 'deploy', when: "args.env == 'prod'", decision: 'ask', approvers: ['ops'] },
      { tool: 'my files/drop', decision: 'deny' },
    ],
  );
  const at = (line) => `capbroker.json:${line}`;
  const doubted = ['condition_false', 'cannot_be_evaluated', 'other_tool'];
  for (const [args, expected] of [
    [
      ['deploy', '--mode', 'allow'],
      { provider: undefined, decision: 'ask', approvers: ['ops'], where: at(5), rules: doubted },
    ],
    [['files/deploy', '--caller', 'operator'], { decision: 'allow', where: at(4), rules: ['matches'] }],
    [['files/deploy', '--caller', 'guest', '--role', 'ops'], { decision: 'allow', where: at(4) }],
    [['files__deploy', '{"env": "test"}'], { decision: 'allow', by: 'default', where: undefined }],
    [
      [modelSafeName({ provider: 'my files', name: 'drop' })],
      { tool: 'drop', decision: 'deny', where: at(6) },
    ],
    [['files/wipe'], { decision: 'deny', by: 'config', where: `${at(2)}: mcpServers.files` }],
    [['files/edit'], { decision: 'ask', by: 'config' }],
    [['files/look', '--mode', 'read_only'], { decision: 'deny', by: 'mode', ifReadOnly: undefined }],
    [['my files/look', '--mode', 'read_only'], { decision: 'deny', ifReadOnly: 'allow' }],
  ]) {
    const { code, stdout, stderr } = await run('explain', ...args, '--json');
    assert.deepEqual([code, stderr], [0, '']);
    const found = JSON.parse(stdout);
    found.rules = found.rules.map(({ outcome }) => outcome);
    for (const [key, value] of Object.entries(expected))
      assert.deepEqual(found[key], value, `${args}: ${key}`);
  }
  assert.match((await run('explain', 'fils/edit')).stderr, /no provider "fils"; the nearest is "files"/);
  const stranger = await run('explain', 'deploy', '--caller', 'operater');
  assert.deepEqual([stranger.code, /the nearest is "operator"/.test(stranger.stderr)], [2, true]);
  assert.equal(existsSync(mark), false);
});

test('a bare name whose provider matters is looked up, and names that match nothing are warned of', async () => {
  const run = configOf(
    {
      mcpServers: { files: { ...files, excludeTools: ['move_file', 'edit_fiel'] } },
      providers: { native: NATIVE },
    },
    [
      { tool: 'files/wirte_file', decision: 'deny' },
      { provider: 'natve', decision: 'deny' },
      { tool: 'native__hang', decision: 'ask' },
    ],
  );
  const ledger = scratchFile();
  const [found, excluded] = await Promise.all([
    run('explain', 'hang', JSON.stringify({ ledger })),
    run('explain', 'move_file'),
  ]);
  assert.match(found.stdout, /^native\/hang: ask\nBy the rule at capbroker.json:6/);
  assert.match(excluded.stdout, /^files\/move_file: deny\nBy the config/);
  assert.equal(existsSync(ledger), false);
  assert.deepEqual(found.stderr.match(/capbroker.json.*/g).sort(), [
    'capbroker.json:2: mcpServers.files.excludeTools: "edit_fiel" matches no tool; the nearest is "edit_file".',
    'capbroker.json:4: rules[0]: "files/wirte_file" matches no tool; the nearest is "files/write_file".',
    'capbroker.json:5: rules[1]: "natve" matches no provider with tools; the nearest is "native".',
  ]);
});

test('a bad condition or list of approvers stops the start, with its file and line', async () => {
  for (const [rule, message] of [
    [{ when: 'arg.n > 1', decision: 'deny' }, /capbroker.json:5: rules\[1\].when: Unknown variable: arg/],
    [{ approvers: ['ops'], decision: 'allow' }, /capbroker.json:5: rules\[1\].approvers: go only with/],
  ]) {
    const { code, stderr } = await configOf({ mcpServers: { files } }, [{ decision: 'ask' }, rule])('tools');
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
});

test('explain answers for a resource or a prompt of a server', async () => {
  const run = configOf({ mcpServers: { files } }, [
    { tool: '*read*', decision: 'allow' },
    { tool: 'files/*', decision: 'deny' },
  ]);
  const [resource, prompt, misspelt] = await Promise.all([
    run('explain', 'files', '--resource', 'file:///etc/hosts'),
    run('explain', 'files', '--prompt', 'reader'),
    run('explain', 'filse', '--prompt', 'reader'),
  ]);
  assert.match(resource.stdout, /^files\/resource:read: deny\nBy the rule at capbroker.json:5/);
  assert.match(prompt.stdout, /^files\/prompt:reader: deny/);
  assert.match(misspelt.stderr, /the nearest is "files"/);
});
