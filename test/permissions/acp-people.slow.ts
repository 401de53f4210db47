import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ServerClient } from 'capbroker/client';
import { acpRig, choose, editorOf } from '../acp/rig.js';
import { NATIVE, scratchFile } from '../command.js';
import { quirky } from '../mcp/rig.js';
import { failureOf } from '../rig.js';
import { eventOf } from '../sessions/rig.js';
import { authenticate, RULES, TOOLS, USERS } from './fronts-rig.js';

const PEOPLE = { authenticate, tools: TOOLS, host: { rules: RULES } };
const END = { stopReason: 'end_turn' };
const waitsFor = (who) => (update) =>
  update.content?.[0]?.content?.text === `Waiting for approval by ${who}.`;
const asked = ({ heard }) => heard.filter(({ is }) => is === 'permission' || is === 'form');

async function approve(url, token) {
  const server = new ServerClient({ url, token });
  await server.respondToPermission((await server.inbox()).permissions[0].requestId, 'allow');
}

test('an editor whose person may only call', async (t) => {
  const rig = await acpRig(t, { ...PEOPLE, as: 'requester', onElicit: assert.fail });
  const { session, until, url, host, other, said } = rig;

  await t.test('is not asked, and its call goes on when another decides', async () => {
    const done = session.prompt('/echo');
    await until(waitsFor('someone with the role approve'));
    await approve(url, 'reviewer');
    assert.deepEqual([await done, asked(rig)], [END, []]);
    assert.deepEqual([host.audit()[0].caller, host.audit()[0].approver], ['requester', 'reviewer']);
  });

  await t.test('is never sent a form with a secret', async () => {
    const done = session.prompt('/sign_in');
    await until(() => /asks for a secret.*Answer it at/.test(said()));
    const { interactionId } = await eventOf(other, 'interaction_request');
    await other.answer(interactionId, { action: 'accept', values: { password: 'hunter2' } });
    assert.deepEqual([await done, asked(rig)], [END, []]);
    assert.match(said(), /signed in$/);
    assert.doesNotMatch(JSON.stringify(rig.heard), /hunter2/);
  });

  await t.test("is refused a looser mode, its MCP servers and another's session, and goes on", async () => {
    const own = await rig.open([{ name: 'q', ...quirky(), env: [] }]);
    const { data, message } = await failureOf(own.set('permissionMode', 'allow'));
    assert.deepEqual([data.code, /Only an admin/.test(message)], ['forbidden', true]);
    assert.equal((await own.set('permissionMode', 'ask')).configOptions[0].currentValue, 'ask');
    assert.deepEqual([await own.prompt('/tools'), await own.prompt('/tools')], [END, END]);
    assert.equal(said().match(/without the editor's MCP servers\. Only an admin/g).length, 1);
    assert.match((await failureOf(rig.sessionOf('s').load())).message, /not found/i);
  });
});

test("an approver's editor is asked, but not about its own call under a rule that names approvers", async (t) => {
  const rig = await acpRig(t, { ...PEOPLE, as: 'operator', onPermission: choose('once') });
  assert.deepEqual(await rig.session.prompt('/echo'), END);
  assert.equal(rig.host.audit()[0].approver, 'operator');
  const done = rig.session.prompt('/release');
  await rig.until(waitsFor('ops'));
  await approve(rig.url, rig.token);
  assert.deepEqual([await done, asked(rig).length], [END, 1]);
});

test('the editor is asked on a server that is too old to say who it is', async (t) => {
  const rig = await acpRig(t, { host: { rules: RULES }, onPermission: choose('once') });
  rig.proxy.fault = (line, request) => {
    if (line === 'GET /api/me') request.url = '/api/no-such-route';
  };
  assert.deepEqual([await rig.session.prompt('/echo'), rig.runs], [END, ['echo']]);
});

test("with --config it acts as the token's user, and stops a turn that nobody could approve", async (t) => {
  const config = scratchFile({ providers: { native: NATIVE }, users: USERS, rules: RULES.slice(0, 1) });
  const session = await (await editorOf(t, ['--config', config, '--token', 'requester'])).open();
  const { data, message } = await failureOf(session.prompt('/echo'));
  assert.deepEqual([data.code, /role approve.*--inspect/.test(message)], ['unsupported_interaction', true]);
  await assert.rejects(editorOf(t, ['--config', config, '--token', 'stranger']));
});
