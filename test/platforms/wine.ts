import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import {
  closeSync,
  cpSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { scratch } from '../transports/bundle.js';
import { installed } from './runtimes.js';

const [node, powershell] = [installed('node-windows/bin/node.exe'), installed('powershell/powershell')];
const noWine =
  !process.env.CI && spawnSync('wine', ['--version']).error && 'No Wine: install wine and wine64.';
export const skip = noWine || node.skip || powershell.skip;

const prefix = join(scratch, 'wine');
/** `C:\my app`: it has the bundles, Node and the shims, and no node_modules. */
const app = join(prefix, 'drive_c', 'my app');
export const inApp = (file) => `C:\\my app\\${file}`;

const envWith = (overrides) => ({
  ...process.env,
  WINEPREFIX: prefix,
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: `mshtml,winemenubuilder.exe=;${overrides}`,
  WINEPATH: inApp(''),
  POWERSHELL_TELEMETRY_OPTOUT: '1',
});
const run = (program, ...args) => execFileSync(program, args, { env: envWith('mscoree='), stdio: 'ignore' });

const SHIMS = {
  'provider.cmd': '@node.exe "%~dp0provider.mjs" %*',
  'linger.cmd': '@node.exe "%~dp0linger.mjs" %*',
  // Not Node, and quick to start a process that it does not wait for.
  'launcher.cmd': '@start /b node.exe "%~dp0linger.mjs" launched <nul\r\n@node.exe "%~dp0provider.mjs"',
};

/** Makes a Windows 10 whose PowerShell is a real one. Wine's own does nothing. */
export function setUpWine() {
  run('wine', 'wineboot', '-i');
  run('wine', 'winecfg', '-v', 'win10');
  // Wine's services must start afresh with the settings that the tests use.
  run('wineserver', '-k');
  run('wineserver', '-w');
  const shell = join(prefix, 'drive_c/windows/system32/WindowsPowerShell/v1.0');
  rmSync(shell, { recursive: true });
  cpSync(powershell.path, shell, { recursive: true });
  renameSync(join(shell, 'pwsh.exe'), join(shell, 'powershell.exe'));
  mkdirSync(app);
  cpSync(node.path, join(app, 'node.exe'));
  for (const [name, text] of Object.entries(SHIMS)) writeFileSync(join(app, name), `${text}\r\n`);
  buildSync({
    entryPoints: ['host', 'provider', 'linger'].map((name) =>
      fileURLToPath(new URL(`fixtures/${name}.ts`, import.meta.url)),
    ),
    outdir: app,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  });
  run('wineserver', '-p');
  run('wine', 'wineboot');
}

/** Ends every process of this prefix, and of no other. */
export function tearDownWine() {
  for (const flag of ['-k', '-w']) spawnSync('wineserver', [flag], { env: envWith('') });
}

let hosts = 0;

/**
 * Starts a host under Wine. Each fixture connects here and says its role, so `seen(role)` resolves when it runs,
 * and its `gone` when it has died. `ask` runs one of the host's actions.
 */
export async function windowsHost(t, { hasPowerShell = true, env = {} } = {}) {
  const arrivals = new EventEmitter();
  const peers = [];
  const server = createServer(async (socket) => {
    const gone = new Promise((resolve) => socket.on('error', () => {}).once('close', resolve));
    const lines = createInterface(socket)
      .on('error', () => {})
      [Symbol.asyncIterator]();
    const peer = { role: (await lines.next()).value, socket, lines, gone };
    peers.push(peer);
    arrivals.emit(peer.role, peer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const seen = async (role) => peers.find((peer) => peer.role === role) ?? (await once(arrivals, role))[0];

  // Windows Node cannot write to a Linux pipe.
  const outputFile = join(scratch, `host-${hosts++}.log`);
  const output = openSync(outputFile, 'w');
  const wine = spawn('wine', [inApp('node.exe'), inApp('host.mjs')], {
    cwd: app,
    env: {
      ...envWith(`powershell.exe=${hasPowerShell ? 'n' : 'b'}`),
      ...env,
      TEST_PORT: server.address().port,
    },
    stdio: ['ignore', output, output],
  });
  closeSync(output);
  const log = () => readFileSync(outputFile, 'utf8');
  const exited = once(wine, 'exit');
  t.after(() => {
    for (const { socket } of peers) socket.destroy();
    server.close();
    wine.kill('SIGKILL');
  });
  const host = await Promise.race([seen('host'), exited.then(() => Promise.reject(new Error(log())))]);
  const ask = async (action, ...args) => {
    host.socket.write(`${JSON.stringify([action, ...args])}\n`);
    const { value, error } = JSON.parse((await host.lines.next().catch(() => ({}))).value ?? '{}');
    if (error) throw Object.assign(new Error(), error);
    return value;
  };
  return { ask, seen, log, exited };
}
