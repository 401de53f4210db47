import assert from 'node:assert/strict';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { createAcpRuntime, createAgentRegistry, createFileSessionStore } from 'acpx/runtime';
import { CLI, scratchFile } from '../command.js';
import { isAlive, quirky } from '../mcp/rig.js';
import { aborted, failureOf } from '../rig.js';
import { accept, eventOf } from '../sessions/rig.js';
import { acpRig, choose, editorOf } from './rig.js';

const currentOf = ({ configOptions }) => configOptions.map(({ currentValue }) => currentValue);

test('a turn streams in order, its tool call comes before its permission, and load replays it', async (t) => {
  const replies = [{ target: 7 }, { target: 'prod' }];
  const { session, heard, said, host, sessionOf } = await acpRig(t, {
    host: { rules: [{ decision: 'ask' }] },
    onPermission: choose('session'),
    onElicit: () => ({ action: 'accept', content: replies.shift() }),
    tools: [
      {
        name: 'work',
        run: (_args, ctx) =>
          ctx.progress({ current: 1, total: 2 }) ??
          ctx.ask({ message: 'Where?', fields: [{ kind: 'string', name: 'target', label: 'T' }] }),
      },
    ],
    async runTurn(turn) {
      turn.emitThought('hm');
      turn.emitText('Going ');
      turn.emitText((await turn.call('work')).structuredContent.values.target);
    },
  });
  assert.deepEqual(
    heard.splice(0)[0].availableCommands.map(({ name }) => name),
    ['tools', 'echo', 'ask', 'hang', 'work'],
  );
  assert.deepEqual(await session.prompt('go'), { stopReason: 'end_turn' });
  const order = [
    'agent_thought_chunk',
    'agent_message_chunk',
    'pending',
    'permission',
    'in_progress',
    'form',
    'form',
    'completed',
    'agent_message_chunk',
  ];
  assert.deepEqual(
    heard
      .map(({ is, status }) => status ?? is)
      .filter((kind, n, all) => kind !== 'in_progress' || kind !== all[n - 1]),
    order,
  );
  const forms = heard.filter(({ is }) => is === 'form');
  assert.equal(new Set([heard[2].toolCallId, heard[3].toolCall.toolCallId, forms[0].toolCallId]).size, 1);
  assert.match(forms[1].message, /must be text/);
  assert.deepEqual([said(), host.grants()[0].surface], ['Going prod', 'acp']);

  await session.close();
  assert.match((await failureOf(session.prompt('go'))).message, /not found/i);
  heard.length = 0;
  await session.load();
  assert.deepEqual(
    heard.slice(0, 5).map(({ is }) => is),
    ['user_message_chunk', 'agent_thought_chunk', 'tool_call', 'tool_call_update', 'agent_message_chunk'],
  );
  assert.equal(said(), 'Going prod');
  assert.match((await failureOf(sessionOf('never').load())).message, /not found/i);
});

test('prompt, cancel and prompt in one write: the first is cancelled and the second runs', async (t) => {
  const { child, session, until, runs } = await acpRig(t);
  const { sessionId } = session;
  const prompt = (id, text) => ({
    id,
    method: 'session/prompt',
    params: { sessionId, prompt: [{ type: 'text', text }] },
  });
  const burst = [
    prompt('first', '/hang'),
    { method: 'session/cancel', params: { sessionId } },
    prompt('second', '/echo {"n":2}'),
  ];
  let written = '';
  child.stdout.on('data', (chunk) => {
    written += chunk;
  });
  t.mock.method(console, 'error', () => {});
  child.stdin.write(burst.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join(''));
  assert.equal((await until('agent_message_chunk')).content.text, '{"n":2}');
  assert.match(written, /"first".*"cancelled"/);
  assert.deepEqual(runs, ['echo']);
});

test('a form is withdrawn from the editor when it is answered elsewhere, or its turn is cancelled', async (t) => {
  const withdrawals = [];
  const { session, other, until, heard } = await acpRig(t, {
    onElicit: (_params, signal) => withdrawals.push(aborted(signal)) && new Promise(() => {}),
  });
  const first = session.prompt('/ask');
  await until('form');
  await other.answer((await other.snapshot()).interactions[0].interactionId, accept('there'));
  assert.equal((await first).stopReason, 'end_turn');
  heard.length = 0;
  const second = session.prompt('/ask');
  await until('form');
  session.cancel();
  assert.equal((await second).stopReason, 'cancelled');
  assert.equal(heard.at(-1).status, 'failed');
  assert.equal((await Promise.all(withdrawals)).length, 2);
});

test('an editor that cannot show a form is told where to answer it', async (t) => {
  const { session, other, until, proxy } = await acpRig(t);
  const prompt = session.prompt('/ask');
  assert.ok((await until('agent_message_chunk')).content.text.includes(`Answer it at ${proxy.url}`));
  await other.answer((await eventOf(other, 'interaction_request')).interactionId, accept('there'));
  assert.equal((await prompt).stopReason, 'end_turn');
});

test("with --config: mcpServers are one session's own, and a form with no surface ends the turn", async (t) => {
  const { open, said, heard, child, exited } = await editorOf(t, [
    '--config',
    scratchFile({ mcpServers: {} }),
  ]);
  const [own, another] = [await open([{ name: 'q', ...quirky(), env: [] }]), await open()];
  await own.prompt('/pid');
  const pid = Number(said());
  heard.length = 0;
  await another.prompt('/tools');
  assert.match(said(), /No provider/);
  assert.equal((await failureOf(own.prompt('/ask'))).data.code, 'unsupported_interaction');
  assert.ok(isAlive(pid));
  await own.close();
  assert.equal(isAlive(pid), false);
  child.stdin.end();
  assert.deepEqual(await exited, [0, null]);
});

test('config options are set, a failed refresh stops nothing, and an old revision never overtakes a new one', async (t) => {
  const { session, other, proxy, heard, until } = await acpRig(t, { models: ['small', 'large'] });
  assert.deepEqual(currentOf(session), ['small', 'default']);
  assert.match((await failureOf(session.set('model', 'huge'))).message, /not on offer/);
  proxy.fault = (line) => (/^GET .*(tools\?.*|sessions\/[^/]+)$/.test(line) ? 500 : undefined);
  await other.setPermissionMode('allow');
  assert.equal((await session.prompt('/echo')).stopReason, 'end_turn');
  assert.deepEqual(currentOf(await until('config_option_update')), ['small', 'allow']);

  const overtake = async () => {
    proxy.fault = () => undefined;
    await session.set('permissionMode', 'read_only');
  };
  proxy.fault = () => overtake;
  assert.deepEqual(currentOf(await session.set('model', 'large')), ['large', 'read_only']);
  heard.length = 0;
  await session.prompt('/tools');
  assert.ok(!heard.some(({ is }) => is === 'config_option_update'));
});

test('acpx completes a tool call with a permission and a form', async (t) => {
  const config = scratchFile({ mcpServers: { q: quirky() }, rules: [{ decision: 'ask' }] });
  const asked = [];
  const runtime = createAcpRuntime({
    cwd: dirname(config),
    sessionStore: createFileSessionStore({ stateDir: dirname(config) }),
    agentRegistry: createAgentRegistry({
      overrides: { capbroker: [process.execPath, CLI, 'acp', '--config', config] },
    }),
    permissionMode: 'deny-all',
    elicitationModes: ['form'],
  });
  const handle = await runtime.ensureSession({ sessionKey: 'one', agent: 'capbroker', mode: 'persistent' });
  t.after(() => runtime.close({ handle, reason: 'done' }));
  const turn = runtime.startTurn({
    handle,
    text: '/ask',
    mode: 'prompt',
    requestId: 'r',
    onPermissionRequest: async () => asked.push('permission') && { outcome: 'allow_once' },
    onElicitation: async () => asked.push('form') && { action: 'accept', content: { v: 'from acpx' } },
  });
  let text = '';
  for await (const event of turn.events) if (event.type === 'text_delta') text += event.text;
  assert.deepEqual(
    [(await turn.result).status, asked, JSON.parse(text).content],
    ['completed', ['permission', 'form'], { v: 'from acpx' }],
  );
});
