// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables of config files
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { createHost } from 'capbroker';
import { connectMcp } from 'capbroker/mcp';
import { serveSessions } from 'capbroker/session';
import { CLI, capbroker, serving } from '../command.js';
import { filesystem } from '../mcp/rig.js';
import { failureOf, textOf } from '../rig.js';
import { bundle, scratch } from '../transports/bundle.js';

const skip = spawnSync('bwrap', ['--version']).error && !process.env.CI && 'No bwrap: install bubblewrap.';
process.env.XDG_STATE_HOME = join(scratch, 'state');
const evaluator = bundle('evaluator');
const q = JSON.stringify;

/** A new folder with the child's script and `out` in it. */
function project() {
  const home = fs.mkdtempSync(join(scratch, 'project-'));
  const at = (...names) => join(home, ...names);
  fs.copyFileSync(evaluator, at('child.mjs'));
  fs.mkdirSync(at('out'));
  return { home, at, program: { command: process.execPath, args: [at('child.mjs')], cwd: home } };
}

function hostFor(t) {
  const lines = [];
  const write = (line) => lines.push(line);
  const host = createHost({ logger: { info: write, warn: write, error: write } });
  t.after(() => host.close());
  const run = async (code) => (await host.call('evaluate', { code })).structuredContent.value;
  const read = (path) => run(`fs.readFileSync(${q(path)}, 'utf8')`);
  const put = (path) => run(`fs.writeFileSync(${q(path)}, 'from the child')`);
  return { host, lines, run, read, put };
}

function replace(path, text) {
  fs.writeFileSync(`${path}.new`, text);
  fs.renameSync(`${path}.new`, path);
}

async function listening(t, address) {
  const server = createServer((socket) => socket.on('error', () => {}).end()).listen(address);
  t.after(() => server.close());
  await once(server, 'listening');
  return server.address();
}

const isRunning = (mark) =>
  spawnSync('ps', ['-eww', '-o', 'args'], { encoding: 'utf8' }).stdout.includes(mark);
const daemon = (mark) =>
  `void cp.spawn('sh', ['-c', 'trap "" TERM; sleep 60; :', ${q(mark)}], { detached: true, stdio: 'ignore' }).unref()`;

describe('a sandboxed child', { skip }, () => {
  test('writes only in its folders and its own /tmp, and cannot lift that', async (t) => {
    const { home, at, program } = project();
    const { host, run, read, put } = hostFor(t);
    const elsewhere = fs.mkdtempSync('/var/tmp/capbroker-');
    t.after(() => fs.rmSync(elsewhere, { recursive: true }));
    fs.mkdirSync(at('keys'));
    for (const name of ['keys/id', 'out/kept']) fs.writeFileSync(at(name), 'mine');
    fs.symlinkSync(elsewhere, at('out/link'));
    const odd = ['', '--help', 'a "b" $c\n'];
    const env = { TMPDIR: at('out') };
    const sandbox = { write: [at('out')], read: [at('out/kept')], hide: [at('keys')] };
    await host.spawn({ name: 'p', ...program, args: [...program.args, ...odd], sandbox, env });

    assert.equal(await run('process.env.TMPDIR'), at('out'));
    assert.deepEqual(await run('[process.cwd(), ...process.argv.slice(2)]'), [home, ...odd]);
    assert.equal(await put(at('out/new')), 'done');
    assert.equal(fs.readFileSync(at('out/new'), 'utf8'), 'from the child');
    const lifting = `mount -o remount,bind,rw ${at('out/kept')} || umount -l ${at('keys')}`;
    for (const wrapper of ['', 'unshare -Urm '])
      assert.notEqual(
        await run(`cp.spawnSync(${q(`${wrapper}sh -c '${lifting}'`)}, { shell: true }).status`),
        0,
      );
    for (const path of [
      at('new'),
      at('out/kept'),
      at('out/link/new'),
      at('keys/new'),
      join(elsewhere, 'new'),
    ])
      assert.equal(await put(path), 'EROFS', path);
    assert.deepEqual([await read(at('keys/id')), await read(at('out/kept'))], ['ENOENT', 'mine']);
    const temporary = `${scratch}-own`;
    assert.deepEqual([await put(temporary), fs.existsSync(temporary)], ['done', false]);

    const status = await read('/proc/self/status');
    for (const line of [/CapEff:\s0+\n/, /CapPrm:\s0+\n/, /CapBnd:\s0+\n/, /NoNewPrivs:\s1/])
      assert.match(status, line);
    assert.equal(await read(`/proc/${process.pid}/environ`), 'ENOENT');
    assert.equal(await run(`process.kill(${process.pid}, 0)`), 'ESRCH');
    assert.equal(await run(`fs.openSync('/proc/1/mem', 'r+')`), 'EROFS');
    assert.equal(await run(`fs.openSync('/dev/tty', 'r')`), 'ENXIO');
  });

  test('reaches a port only with network, and a Unix socket never', async (t) => {
    const { at, program } = project();
    const { port } = await listening(t, { host: '127.0.0.1', port: 0 });
    const paths = [at('s.sock'), at('out/s.sock'), `\0${at('abstract')}`];
    for (const path of paths) await listening(t, { path });
    const addresses = [{ host: '127.0.0.1', port }, ...paths.map((path) => ({ path }))];
    for (const [sandbox, expected] of [
      [undefined, 'connected connected connected connected'],
      [{ write: [at('out')] }, 'ECONNREFUSED EPERM EPERM EPERM'],
      [{ write: [at('out')], network: true }, 'connected EPERM EPERM EPERM'],
    ]) {
      const { host, run } = hostFor(t);
      await host.spawn({ name: 'p', ...program, sandbox });
      const outcomes = await Promise.all(addresses.map((address) => run(`reach(${q(address)})`)));
      assert.equal(outcomes.join(' '), expected);
      const pair = (kind) =>
        run(`cp.spawnSync('python3', ['-c', 'import socket as s; s.socketpair(type=s.${kind})']).status`);
      assert.deepEqual([await pair('SOCK_STREAM'), await pair('SOCK_DGRAM')], [0, sandbox ? 1 : 0]);
    }
  });

  test('is started again without a store or token file that is named later', async (t) => {
    const { at, program } = project();
    const { host, run, read, put } = hostFor(t);
    await host.spawn({ name: 'p', ...program, sandbox: { write: [at('out')] } });
    const server = await serveSessions({ host, store: at('store.db') });
    t.after(() => server.close());
    assert.ok(fs.existsSync(at('store.db-wal')));
    assert.deepEqual(await run(`fs.readdirSync('.')`), ['child.mjs', 'out']);

    const tokenFile = at('out/a/b/tokens.json');
    fs.mkdirSync(dirname(tokenFile), { recursive: true });
    const { port } = await listening(t, { host: '127.0.0.1', port: 0 });
    await failureOf(connectMcp(host, { name: 'm', url: `http://127.0.0.1:${port}/`, oauth: { tokenFile } }));
    assert.equal(await put(tokenFile), 'EROFS');
    const usual = join(scratch, 'state/capbroker/tokens.json');
    for (const file of [tokenFile, tokenFile, usual, usual]) {
      replace(file, 'secret');
      assert.equal(await read(file), 'ENOENT');
    }
    for (const folder of ['out/a', 'out/a/b'])
      assert.equal(await run(`fs.renameSync(${q(folder)}, ${q(`${folder}-aside`)})`), 'EBUSY');
    assert.deepEqual([await put(at('out/new')), await put(at('out/a/new'))], ['done', 'done']);
  });

  test('gets SIGTERM itself, leaves no daemon, and has its end reported', async (t) => {
    const { at, program } = project();
    const { host, run } = hostFor(t);
    const sandbox = { write: [at('out')] };
    const joined = await host.spawn({ name: 'p', ...program, sandbox, stopMs: 50 });
    await run(daemon(at('daemon')));
    await run(`void (setInterval(() => {}, 1000),
      process.on('SIGTERM', () => setTimeout(() => fs.writeFileSync('out/tidied', ''), 100)))`);
    assert.ok(isRunning(at('daemon')));
    await joined.close();
    assert.deepEqual([fs.existsSync(at('out/tidied')), isRunning(at(''))], [true, false]);

    const args = ['-c', `setsid sh -c 'sleep 60; :' ${at('daemon')} & echo out of luck >&2; exit 7`];
    const { message } = await failureOf(host.spawn({ name: 'p', command: 'sh', args, sandbox }));
    assert.match(message, /"sh" exited with code 7.*\nout of luck/s);
    assert.equal(isRunning(at('daemon')), false);
  });

  test('leaves no daemon when its host is killed', async (t) => {
    const { at, program } = project();
    const call = { tool: 'evaluate', args: { code: `(${daemon(at('daemon'))}, console.error('running'))` } };
    const doomed = spawn(process.execPath, [
      bundle('doomed-host'),
      q({ name: 'p', ...program, sandbox: {} }),
      q(call),
    ]);
    t.after(() => doomed.kill('SIGKILL'));
    for await (const line of createInterface(doomed.stdout)) if (line.includes('running')) break;
    assert.ok(isRunning(`: ${at('daemon')}`));
    doomed.kill('SIGKILL');
    for (let tries = 0; tries < 100 && isRunning(at('')); tries++) await sleep(50);
    assert.equal(isRunning(at('')), false);
  });

  test('is not started without its command, its folders or a way to confine it', async (t) => {
    const { at, program } = project();
    const { host, lines } = hostFor(t);
    for (const [more, expected] of [
      [{ command: 'no-such-program' }, /"no-such-program" cannot be started: it was not found/],
      [{ command: at('child.mjs') }, /it is not executable/],
      [{ cwd: at('missing') }, /its cwd, .*, is not a folder/],
      [{ sandbox: { write: [at('missing')] } }, /missing, in sandbox.write, does not exist; create it/],
      [{ env: { A: 'a\0--share-net' } }, /null byte/],
    ])
      for (const start of [(options) => host.spawn(options), (options) => connectMcp(host, options)]) {
        const error = await failureOf(start({ name: 'p', ...program, sandbox: {}, ...more }));
        assert.deepEqual([error.code, expected.test(error.message)], ['start_failed', true], error.message);
      }
    assert.deepEqual(lines, []);

    const marking = { command: '/bin/sh', args: ['-c', ': > out/ran'], sandbox: { write: ['out'] } };
    fs.writeFileSync(at('c.json'), q({ providers: { p: marking } }));
    const call = ['call', 'evaluate', '--config', at('c.json')];
    const without = await capbroker(call, { env: { PATH: at('out') } });
    assert.match(without.stderr, /providers\.p: .*install bubblewrap/);
    const noNamespaces = [
      '--unshare-user',
      '--disable-userns',
      '--dev-bind',
      '/',
      '/',
      process.execPath,
      CLI,
    ];
    const { stderr } = spawnSync('bwrap', [...noNamespaces, ...call], { encoding: 'utf8' });
    assert.match(stderr, /providers\.p: .*needs user namespaces; enable them/);
    assert.deepEqual(
      [fs.existsSync(at('out/ran')), /restarting/.test(without.stderr + stderr)],
      [false, false],
    );
  });

  test('server-filesystem is held to the sandbox, though it is given more', async (t) => {
    const { home, at } = project();
    const { host } = hostFor(t);
    await connectMcp(host, { name: 'files', ...filesystem(home), sandbox: { write: [at('out')] } });
    const write = (path) => host.call('write_file', { path, content: 'text' });
    await write(at('out/new'));
    assert.match(textOf(await write(at('new'))), /EROFS/);
    assert.deepEqual([fs.existsSync(at('out/new')), fs.existsSync(at('new'))], [true, false]);
    const server = await serveSessions({ host, store: at('store.db') });
    t.after(() => server.close());
    assert.match(textOf(await host.call('read_text_file', { path: at('store.db') })), /ENOENT/);
  });

  test('the command keeps its config, store and tokens from it, even in a folder that it may write', async (t) => {
    const { home, at, program } = project();
    fs.writeFileSync(at('job.token'), 'job-secret');
    const users = { job: { token: '${file:job.token}', roles: ['call'] } };
    const providers = { p: { ...program, inheritEnv: true, sandbox: { write: ['.'] } } };
    fs.writeFileSync(at('c.json'), q({ providers, users }));
    const flags = ['serve', '--config', at('c.json'), '--store', at('state/store.db'), '--port', '0'];
    const { url } = await serving(t, flags, ['env', 'CAPBROKER_TOKEN=server-secret', 'PLAIN=seen']);
    replace(at('c.json'), '{}');
    const code = `[fs.readdirSync('.', { recursive: true }).sort(), fs.readFileSync('/proc/1/environ', 'utf8'),
      process.env.PLAIN, JSON.stringify(process.env).includes('server-secret'),
      ...['c.json', 'state/store.db-journal', 'out/new'].map((name) => cp.spawnSync('touch', [name]).status)]`;
    const { stdout, stderr } = await capbroker(['call', 'evaluate', q({ code }), '--url', url, '--json'], {
      env: { CAPBROKER_TOKEN: 'server-secret' },
      cwd: home,
    });
    assert.ok(stdout, stderr);
    assert.deepEqual(JSON.parse(stdout).structuredContent.value, [
      ['child.mjs', 'out', 'state'],
      '',
      'seen',
      false,
      1,
      1,
      0,
    ]);
  });

  test('a command with no store keeps the usual one from it', async () => {
    const { home, at, program } = project();
    fs.mkdirSync(at('.capbroker'));
    const files = ['.capbroker/sessions.db', '.capbroker/sessions.db.address.json'];
    for (const file of files) fs.writeFileSync(at(file), 'secret');
    fs.writeFileSync(at('c.json'), q({ providers: { p: { ...program, sandbox: true } } }));
    for (const file of files) {
      const args = q({ code: `fs.readFileSync(${q(file)}, 'utf8')` });
      const { stdout } = await capbroker(['call', 'evaluate', args, '--config', 'c.json'], { cwd: home });
      assert.match(stdout, /ENOENT/);
    }
  });

  test('a durable server keeps its tokens from it, at the first start and the next', async (t) => {
    const { at, program } = project();
    fs.writeFileSync(at('c.json'), q({ providers: { p: { ...program, sandbox: true } } }));
    const file = at('own.db.address.json');
    for (const _ of ['first', 'next']) {
      const server = await serving(t, [
        'serve',
        '--durable',
        '--config',
        at('c.json'),
        '--store',
        at('own.db'),
      ]);
      const args = q({ code: `fs.readFileSync(${q(file)}, 'utf8')` });
      const { stdout } = await capbroker([
        'call',
        'evaluate',
        args,
        '--url',
        server.url,
        `--token=${server.token}`,
      ]);
      assert.match(stdout, /ENOENT/);
      assert.ok(fs.existsSync(file));
      await server.stop();
    }
  });
});
