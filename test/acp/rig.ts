import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { client, ndJsonStream } from '@agentclientprotocol/sdk';
import { CLI } from '../command.js';
import { httpProxy } from '../http-proxy.js';
import { sessionRig } from '../sessions/rig.js';

/**
 * The SDK's client, talking to a real `capbroker acp`. `heard` holds every update and request in order, and
 * `until` waits for one. It declares elicitation only if there is an `onElicit`.
 */
export async function editorOf(t, args, { onElicit, onPermission, modes = { form: {}, url: {} } } = {}) {
  const child = spawn(process.execPath, [CLI, 'acp', ...args], { stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  t.after(() => child.kill() && exited);
  const [heard, watchers] = [[], new Set()];
  const hear = (item) => {
    heard.push(item);
    for (const watcher of watchers) watcher();
  };
  const { agent } = client({ name: 'editor' })
    .onNotification('session/update', ({ params }) =>
      hear({ ...params.update, is: params.update.sessionUpdate }),
    )
    .onRequest(
      'session/request_permission',
      ({ params, signal }) => hear({ ...params, is: 'permission' }) ?? onPermission(params, signal),
    )
    .onRequest(
      'elicitation/create',
      ({ params, signal }) => hear({ ...params, is: 'form' }) ?? onElicit(params, signal),
    )
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  const about = await agent.request('initialize', {
    protocolVersion: 1,
    clientCapabilities: onElicit ? { elicitation: modes } : {},
  });

  const until = (match) =>
    new Promise((resolve) => {
      const check = () => {
        const found = heard.find(typeof match === 'string' ? ({ is }) => is === match : match);
        if (found) resolve(found);
      };
      watchers.add(check);
      check();
    });
  const sessionOf = (sessionId) => ({
    sessionId,
    prompt: (prompt) =>
      agent.request('session/prompt', {
        sessionId,
        prompt: typeof prompt === 'string' ? [{ type: 'text', text: prompt }] : prompt,
      }),
    cancel: () => agent.notify('session/cancel', { sessionId }),
    close: () => agent.request('session/close', { sessionId }),
    load: () => agent.request('session/load', { sessionId, cwd: process.cwd(), mcpServers: [] }),
    set: (configId, value) => agent.request('session/set_config_option', { sessionId, configId, value }),
  });
  const open = async (mcpServers = []) => {
    const reply = await agent.request('session/new', { cwd: process.cwd(), mcpServers });
    return { ...reply, ...sessionOf(reply.sessionId) };
  };
  const said = () =>
    heard.flatMap(({ is, content }) => (is === 'agent_message_chunk' ? content.text : [])).join('');
  return { child, exited, about, heard, until, open, sessionOf, said };
}

/** An editor with one session open, whose agent reaches a real server and provider through a proxy. `as` is a user's token. */
export async function acpRig(t, { onElicit, onPermission, modes, patience = '15', as, ...options } = {}) {
  const rig = await sessionRig(t, options);
  const proxy = await httpProxy(t, rig.url);
  const editor = await editorOf(
    t,
    ['--url', proxy.url, `--token=${as ?? rig.token}`, '--patience', patience],
    {
      onElicit,
      onPermission,
      modes,
    },
  );
  const session = await editor.open();
  await editor.until('available_commands_update');
  return { ...rig, ...editor, proxy, session, other: rig.overview.session(session.sessionId) };
}

export const choose = (optionId) => () => ({ outcome: { outcome: 'selected', optionId } });
