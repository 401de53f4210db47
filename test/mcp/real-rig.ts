// Starts the published MCP servers so that none listens beyond loopback, and finds their processes.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream';
import { connectMcp } from 'capbroker/mcp';
import { executablePath, QUIET } from '../chromium.js';
import { scratchFile } from '../command.js';
import { deferred } from '../rig.js';
import { allText, hostFor } from './rig.js';

export const newFolder = () => realpathSync(dirname(scratchFile()));

/** The command for a package's script. Its processes go by the name of `home`, which is also all that they may write to. */
function commandIn(home, script, args = [], env = {}) {
  return {
    command: process.execPath,
    args: [`--title=${home}`, resolve('node_modules', script), ...args],
    cwd: home,
    env: { HOME: home, TMPDIR: home, ...env },
  };
}

export const reference = (home, name, args?, env?) =>
  commandIn(home, `@modelcontextprotocol/server-${name}/dist/index.js`, args, env);

export function browser(home) {
  const args = [...QUIET, '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const launchOptions = { executablePath, args, headless: true, chromiumSandbox: false };
  const config = scratchFile({ browser: { browserName: 'chromium', isolated: true, launchOptions } });
  return commandIn(home, '@playwright/mcp/cli.js', ['--config', config, '--timeout-settle=0']);
}

async function listenOnLoopback(t, server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket)).listen(0, '127.0.0.1');
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Given a number for PORT, server-everything listens on every interface. So it gets a socket's path, behind a relay. */
export async function everythingOver(t, home, transport) {
  if (transport === 'stdio') return reference(home, 'everything', [transport]);
  const own = newFolder();
  const path = join(own, 'socket');
  const { command, args, ...options } = reference(own, 'everything', [transport], { PORT: path });
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  t.after(() => child.kill('SIGKILL') && exited);
  await new Promise((listening, reject) => {
    let said = '';
    child.stderr.on('data', (text) => {
      said += text;
      if (said.includes(`port ${path}`)) listening();
    });
    void exited.then(() => reject(new Error(said)));
  });
  const relay = createServer((socket) => pipeline(socket, connect(path), socket, () => {}));
  return { url: `${await listenOnLoopback(t, relay)}/${transport === 'sse' ? 'sse' : 'mcp'}` };
}

/** Pages titled by their path. `hold` keeps a path's next request waiting: it has `asked` and `release`. */
export async function site(t) {
  const held = new Map();
  const server = createHttpServer(async ({ url }, response) => {
    held.get(url)?.asked.resolve();
    await held.get(url)?.released.promise;
    response.setHeader('content-type', 'text/html').end(`<title>${url}</title><h1>This is ${url}</h1>`);
  });
  const hold = (path) => {
    const [asked, released] = [deferred(), deferred()];
    held.set(path, { asked, released });
    return { asked: asked.promise, release: released.resolve };
  };
  return { origin: await listenOnLoopback(t, server), hold };
}

/** The live processes that name `home`, those of `known`, and all their descendants. */
function processesOf(home, known = []) {
  const all = execFileSync('ps', ['-eww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .map(([pid, parent, state, ...args]) => ({ pid, parent, state, command: args.join(' ') }))
    .filter(({ state }) => !state.startsWith('Z'));
  const found = new Set(
    all.filter(({ pid, command }) => command.includes(home) || known.some((one) => one.pid === pid)),
  );
  for (const { pid } of found) for (const one of all) if (one.parent === pid) found.add(one);
  return [...found];
}

/**
 * A host with the server that `targetIn` gives for a new folder. `a` and `b` call in a session each, and give the
 * result's text. `close` closes the host, checks that none of the server's processes is left, and lists those that there were.
 */
export async function twoSessions(t, targetIn, options = {}) {
  const home = newFolder();
  const { host } = hostFor(t);
  await connectMcp(host, { name: 'real', ...(await targetIn(home)), ...options });
  const session =
    (sessionId) =>
    async (tool, args = {}, more = {}) => {
      const result = await host.call(tool, args, { sessionId, ...more });
      assert.ok(!result.isError, `${tool} in session ${sessionId}: ${allText(result)}`);
      return allText(result);
    };
  const close = async () => {
    const before = processesOf(home);
    await host.close();
    assert.deepEqual(processesOf(home, before), []);
    return before.map(({ command }) => command);
  };
  return { host, home, a: session('a'), b: session('b'), close };
}
