// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables of config files
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { test } from 'node:test';
import { createHost } from 'capbroker';
import { connectMcp } from 'capbroker/mcp';
import { loadConfig } from '../../packages/cli/src/config/load.js';
import { environmentOf } from '../../packages/transport/src/child/environment.js';
import { mountsOf } from '../../packages/transport/src/child/sandbox/mounts.js';
import { scratchFile } from '../command.js';

/** A folder ends in a slash, and a link is followed by its target. */
const TREE = [
  ...[
    '/',
    '/tmp/',
    '/tmp/a/',
    '/tmp/a/x.js',
    '/tmp/b/',
    '/tmp/[id]/',
    '/w/',
    '/w/deep/',
    '/w/deep/er/',
    '/w/out/',
    '/w/x.js',
  ],
  ...['/w/s.db', '/w/s.db-wal', '/w/s.db.js', '/w/s.db.f00.tmp', '/w/link deep/er', '/loop loop', '/to-w /w'],
].map((line) => line.split(' '));
const entryOf = (path) => TREE.find(([name]) => name === path || name === `${path}/`);
const disk = {
  kind: (path) =>
    entryOf(path) && (entryOf(path)[1] ? 'link' : entryOf(path)[0].endsWith('/') ? 'folder' : 'file'),
  target: (path) => entryOf(path)[1],
  list: (folder) =>
    TREE.filter(([name]) => name !== '/' && dirname(name) === folder).map(([name]) => basename(name)),
};
const plan = (view) => mountsOf({ write: [], read: [], hide: [], needs: [], ...view }, disk);
const wordsOf = (view) =>
  plan(view)
    .options.join(' ')
    .replace(/-try (\S+) \1/g, ' $1')
    .split(/ ?--/)
    .slice(1);
/** The mounts besides those of every sandbox. */
const mounts = (view) => wordsOf(view).filter((mount) => !wordsOf({}).includes(mount));

test('a sandbox is read-only but for write, and its own /tmp leaves what it is started with', () => {
  assert.deepEqual(wordsOf({}), ['ro-bind /', 'dev /dev', 'proc /proc', 'tmpfs /tmp', 'remount-ro /proc']);
  assert.deepEqual(mounts({ write: ['/to-w/out'], needs: ['/tmp/a/x.js'] }), [
    'ro-bind /tmp/a',
    'bind /w/out',
  ]);
  assert.deepEqual(mounts({ write: ['/tmp'], needs: ['/tmp/a'] }), ['bind /tmp']);
  assert.deepEqual([plan({}).tmp, plan({ needs: ['/tmp'] }).tmp], ['/tmp', '/dev/shm']);
});

test("a hidden file's folder is rebuilt without it and its companions, even if it is named in write", () => {
  assert.deepEqual(mounts({ hide: ['/to-w/s.db'], write: ['/w/out', '/w/s.db'] }), [
    ...['tmpfs /w', 'ro-bind /w/deep', 'symlink deep/er /w/link', 'bind /w/out'],
    ...['ro-bind /w/s.db.js', 'ro-bind /w/x.js', 'remount-ro /w'],
  ]);
  assert.deepEqual(mounts({ hide: ['/tmp/b/s.db'] }), []);
});

test('in a write folder, no folder or link on the way to a hidden file can be swapped', () => {
  const inner = { write: ['/w'], hide: ['/w/deep/er/not/yet'] };
  assert.deepEqual(mounts(inner), ['bind /w', 'bind /w/deep', 'tmpfs /w/deep/er', 'remount-ro /w/deep/er']);
  assert.deepEqual(plan({ write: ['/w'], hide: ['/w/link/file'] }).narrowed, ['/w']);
  assert.deepEqual(plan({ write: ['/w/out'], read: ['/w/out/not-yet'] }).narrowed, ['/w/out']);
  assert.throws(() => plan({ write: ['/w', '/w/link'] }), /\/w\/link, in sandbox.write, is a link/);
  assert.throws(() => plan({ hide: ['/loop'] }), /too many links/);
});

test('a pattern in hide or read is refused, and a real name that looks like one is not', () => {
  for (const key of ['hide', 'read'])
    for (const path of ['/w/deep/*', '/w/**/k', '/w/x.j?', '/w/[xy].js'])
      assert.throws(() => plan({ [key]: [path] }), RegExp(`sandbox.${key}, is a pattern; name each file`));
  assert.ok(mounts({ hide: ['/tmp/[id]', '/tmp/[id]/not-yet'] }).includes('tmpfs /tmp/[id]'));
});

test('a sandboxed child inherits little, and our own variables only by name', () => {
  const host = { PATH: 'p', HOME: 'h', API_KEY: 'k', CAPBROKER_TOKEN: 't' };
  const names = (inheritEnv) =>
    Object.keys(environmentOf({ sandbox: {}, inheritEnv }, host, 'linux')).join(' ');
  assert.deepEqual([undefined, true, false, ['API_KEY']].map(names), [
    'PATH HOME',
    'PATH HOME API_KEY',
    'PATH',
    'PATH API_KEY',
  ]);
});

test('a malformed sandbox, or one for a url, is a TypeError', async (t) => {
  const host = createHost();
  t.after(() => host.close());
  for (const sandbox of [
    true,
    null,
    [],
    { writes: [] },
    { write: '/w' },
    { hide: [''] },
    { hide: ['~/.ssh'] },
    { network: ['a'] },
  ]) {
    const options = { name: 'p', command: 'p', sandbox };
    await assert.rejects(async () => host.spawn(options), /^TypeError: sandbox/);
    await assert.rejects(connectMcp(host, options), /^TypeError: sandbox/);
  }
  const remote = { name: 'p', url: 'http://127.0.0.1:0/', sandbox: {} };
  await assert.rejects(connectMcp(host, remote), /^TypeError: .*cannot confine a server at a url/);
});

async function load(content, name = 'c.json') {
  const home = dirname(scratchFile());
  const file = join(home, 'work', name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(content));
  const config = await loadConfig(file, { env: { OUT: '/out' }, home, cwd: home });
  const sandboxes = config.entries.map(({ target }) => target.sandbox ?? null);
  return { ...config, sandboxes: JSON.parse(JSON.stringify(sandboxes).replaceAll(home, '~')) };
}
const CLOSED = { write: [], read: [], hide: [], network: false };

test("a config's sandbox is read for both kinds of entry, with its paths filled in", async () => {
  for (const [sandbox, expected] of [
    [true, CLOSED],
    [{}, CLOSED],
    [false, null],
    [{ enabled: false }, null],
    [
      { write: ['out', '${OUT}'], hide: ['~/.ssh'], network: true },
      { write: ['~/work/out', '/out'], read: [], hide: ['~/.ssh'], network: true },
    ],
  ]) {
    const entry = { command: 'a', sandbox };
    const { sandboxes, problems, warnings } = await load({
      mcpServers: { a: entry },
      providers: { b: entry },
    });
    assert.deepEqual([sandboxes, problems, warnings], [[expected, expected], [], []]);
  }
  for (const [entry, expected] of [
    [{ command: 'a', sandbox: { writes: [] } }, /a\.sandbox: must be true, or an object/],
    [{ command: 'a', sandbox: { hide: ['*.pem'] } }, /a\.sandbox\.hide.*is a pattern/],
    [{ command: 'a', sandbox: { hide: ['$HOME/.ssh'] } }, /a\.sandbox\.hide.*write it as \$\{NAME\}/],
    [{ command: 'a', sandbox: { hide: ['/home/$USER/.ssh'] } }, /write it as \$\{NAME\}/],
    [{ command: 'a', sandbox: { read: ['%AppData%/x'] } }, /a\.sandbox\.read.*write it as \$\{NAME\}/],
    [{ command: 'a', sandbox: { hide: ['${UNSET}'] } }, /a\.sandbox\.hide.*UNSET is not set/],
    [{ url: 'http://127.0.0.1:0/', sandbox: true }, /a\.sandbox: .*cannot confine a server at a "url"/],
  ]) {
    const { entries, problems } = await load({ mcpServers: { a: entry } });
    assert.deepEqual(entries, []);
    assert.match(problems[0], expected);
  }
});

test("VS Code's sandbox is followed exactly or more strictly, or its servers are left out", async () => {
  const servers = { a: { command: 'a', sandboxEnabled: true }, b: { command: 'b' } };
  const withRules = (sandbox) => load({ servers, sandbox }, '.vscode/mcp.json');
  assert.deepEqual((await withRules(undefined)).sandboxes, [CLOSED, null]);
  const { sandboxes, warnings } = await withRules({
    filesystem: {
      allowWrite: ['${workspaceFolder}', '.git/hooks', '~/.ssh/sub'],
      denyRead: ['${userHome}/.ssh'],
      denyWrite: ['.git', '~/.ssh/id'],
    },
    network: { allowedDomains: ['example.com'] },
  });
  assert.deepEqual(sandboxes, [
    { write: ['~/work'], read: ['~/work/.git'], hide: ['~/.ssh'], network: false },
    null,
  ]);
  assert.match(warnings.join(), /servers\.a: its sandbox has no network/);
  for (const rules of [{ filesystem: { denyRead: ['**/.env'] } }, { filesystem: { denyExec: [] } }]) {
    const refused = await withRules(rules);
    assert.deepEqual(refused.sandboxes, [null]);
    assert.match(
      refused.problems[0],
      /servers\.a\.sandboxEnabled: is subject to .*mcp\.json:1: sandbox\.filesystem/,
    );
  }
});
