import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI } from '../command.js';
import { allText, clientOver } from '../mcp/rig.js';

export const steered = (env = {}, more = {}) => ({
  command: process.execPath,
  args: [resolve('test/cli/steered-server.mjs')],
  env,
  keepSpare: false,
  ...more,
});

/** Saves as most editors do, by renaming another file. */
export function save(path, content) {
  writeFileSync(`${path}~`, typeof content === 'string' ? content : JSON.stringify(content, null, 1));
  renameSync(`${path}~`, path);
}

/** For what another process brings about. */
export async function eventually(check) {
  for (let tries = 0; tries < 1_000; tries++) {
    const found = await check();
    if (found) return found;
    await sleep(20);
  }
  assert.fail(`It never came true: ${check}`);
}

function heard(stream) {
  const lines = [];
  createInterface(stream).on('line', (line) => lines.push(line));
  /** Runs `act`, and gives the first line since then that matches. */
  const says = (pattern, act) => {
    const from = act ? lines.length : 0;
    act?.();
    return eventually(() => lines.slice(from).find((line) => pattern.test(line))).catch(() =>
      assert.fail(`No ${pattern} in:\n${lines.join('\n')}`),
    );
  };
  return { lines, says };
}

export const using = (client) => ({
  client,
  call: async (name, args = {}, options) =>
    allText(await client.callTool({ name, arguments: args }, options)),
  names: async () =>
    (await client.listTools(undefined, { cacheMode: 'bypass' })).tools.map(({ name }) => name),
});

/** An app that has started `capbroker mcp`. */
export async function appOf(t, args, options) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp', ...args],
    stderr: 'pipe',
  });
  const log = heard(transport.stderr);
  const client = await clientOver(t, transport, options);
  const app = { ...using(client), ...log, pid: transport.pid, changes: 0 };
  client.setNotificationHandler('notifications/tools/list_changed', () => void app.changes++);
  return app;
}

export async function daemonOf(t, args) {
  const child = spawn(process.execPath, [CLI, 'serve', '--store', ':memory:', '--json', ...args]);
  const exited = once(child, 'exit');
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  t.after(() => stop());
  const log = heard(child.stderr);
  return { ...JSON.parse(await heard(child.stdout).says(/^\{/)), ...log, child, stop };
}
