import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { connectProvider } from 'capbroker';
import { scratchFile } from '../command.js';
import { aborted, deferred } from '../rig.js';
import { eventOf } from '../sessions/rig.js';
import { acpRig, choose } from './rig.js';

const QUICK = { timeout: 15_000 };
const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const statusesOf = (heard) => heard.flatMap(({ status }) => status ?? []);
const textOf = (content) => content.map((one) => one.content.text).join('\n');
const isRunning = ({ status }) => status === 'in_progress';
const isEnd = ({ is }) => is === 'session_info_update';
const linkTo = (path) => ({ type: 'resource_link', name: 'it', uri: pathToFileURL(path).href });

function fileOf(bytes) {
  const path = scratchFile(undefined, 'a b');
  writeFileSync(path, bytes);
  return path;
}

test('no attachment makes a prompt fail', async (t) => {
  let given = [];
  const { session, heard, said, about, proxy } = await acpRig(t, {
    runTurn: (turn) => {
      given = turn.content.map(({ resource }) => resource);
    },
  });
  const send = async (...blocks) => {
    heard.length = 0;
    assert.equal((await session.prompt(blocks)).stopReason, 'end_turn');
    return given;
  };
  const data = PNG.toString('base64');

  await t.test('a text file is read, and a folder is a link, as both are again on load', async () => {
    const file = fileOf('the contents');
    const [text, folder] = await send(linkTo(file), linkTo(dirname(file)));
    assert.deepEqual([text.text, folder.link, said()], ['the contents', 'it', '']);
    assert.match(folder.text, /a folder/);
    await session.load();
    assert.deepEqual(heard[1].content, linkTo(dirname(file)));
  });

  await t.test('an image is an image, whether pasted, linked or embedded, and again on load', async () => {
    const images = await send({ type: 'image', mimeType: 'image/png', data }, linkTo(fileOf(PNG)), {
      type: 'resource',
      resource: { uri: 'file:///shot', blob: data },
    });
    assert.equal(about.agentCapabilities.promptCapabilities.image, true);
    assert.deepEqual(
      images.map(({ mimeType, image }) => [mimeType, image]),
      Array(3).fill(['image/png', data]),
    );
    await session.load();
    assert.equal(heard.filter(({ content }) => content?.type === 'image' && content.data === data).length, 3);
  });

  await t.test('anything else is a link, and both the turn and the person are told why', async () => {
    const pipe = scratchFile(undefined, 'pipe');
    execFileSync('mkfifo', [pipe]);
    for (const [block, reason] of [
      [linkTo(scratchFile()), /no such file/],
      [linkTo(fileOf('x'.repeat(2 ** 20 + 1))), /over the limit/],
      [linkTo(pipe), /not a regular file/],
      [linkTo(fileOf('\0\0')), /not a text file/],
      [{ type: 'resource', resource: { uri: 'file:///a.bin', blob: 'AAAA' } }, /not a text file/],
      [{ type: 'audio', mimeType: 'audio/wav', data }, /no audio/],
      [{ type: 'image', mimeType: 'text/plain', data }, /not an image/],
      [{ type: 'image', mimeType: 'image/png', data: '!!bad' }, /not base64/],
      [{ type: 'image', mimeType: 'image/png', data: btoa('hello') }, /not an image/],
    ]) {
      assert.match((await send(block))[0].text, reason);
      assert.match(said(), reason);
    }
  });

  await t.test('images that together pass what a server takes give way to links', async () => {
    const large = linkTo(fileOf(Buffer.concat([PNG, Buffer.alloc(3_000_000)])));
    const sent = await send(large, large, large);
    assert.deepEqual(
      sent.map(({ image }) => image !== undefined),
      [true, false, false],
    );
  });

  await t.test('a server that refuses images and links is sent their notes', async () => {
    // As an earlier one does, it answers the first request with invalid_request.
    proxy.fault = (line, request) => {
      if (!line.endsWith('/prompt')) return;
      proxy.fault = () => undefined;
      request.url = request.url.replace('/prompt', '/calls');
    };
    assert.match((await send({ type: 'image', mimeType: 'image/png', data }))[0].text, /An image/);
    assert.match(said(), /without its images/);
  });
});

test('what an editor shows of a call', async (t) => {
  const replies = [];
  const form = (name, asked) => ({ name, run: (_args, ctx) => ctx.ask({ message: 'Well?', ...asked }) });
  const rig = await acpRig(t, {
    host: { rules: [{ tool: 'guarded', decision: 'ask' }] },
    modes: { form: {} },
    onPermission: (...request) => replies.shift()(...request),
    onElicit: (...request) => replies.shift()(...request),
    tools: [
      { name: 'quiet', run: (_args, ctx) => aborted(ctx.signal) },
      { name: 'guarded', run: () => 'done' },
      form('visit', { url: 'https://example.com/sign-in' }),
      form('count', { fields: [{ kind: 'number', name: 'n', label: 'N', default: 3 }] }),
    ],
  });
  const { session, heard, until, said, other, child } = rig;
  t.beforeEach(() => void heard.splice(0));
  const cancel = async (prompt) => {
    session.cancel();
    assert.equal((await prompt).stopReason, 'cancelled');
    return textOf(heard.findLast(({ status }) => status).content);
  };

  await t.test('one that runs in silence is in progress, and its cancel is said once', QUICK, async () => {
    const prompt = session.prompt('/quiet');
    await until(isRunning);
    assert.match(await cancel(prompt), /^Cancelled\./);
    assert.equal(JSON.stringify(heard).match(/may have run/g).length, 1);
  });

  await t.test(
    'one that waits for a yes is pending, and shows why and all its arguments',
    QUICK,
    async () => {
      replies.push(() => new Promise(() => {}));
      const args = { long: 'x'.repeat(10_000), last: '\n```\n# seen' };
      const prompt = session.prompt(`/guarded ${JSON.stringify(args)}`);
      const shown = textOf((await until('permission')).toolCall.content);
      assert.match(shown, /Why it asks: .*guarded/);
      assert.deepEqual(JSON.parse(/^```json\n(.*?)^```/ms.exec(shown)[1]), args);
      assert.equal(await cancel(prompt), 'Cancelled before it ran.');
      assert.deepEqual(statusesOf(heard), ['pending', 'failed']);
    },
  );

  await t.test('a step on a web page is never a form', QUICK, async () => {
    const prompt = session.prompt('/visit');
    await until(() => /web page.*Answer it at/.test(said()));
    await cancel(prompt);
    assert.ok(!heard.some(({ is }) => is === 'form'));
  });

  await t.test(
    'a default is announced, and a number that would change is asked for again',
    QUICK,
    async (t) => {
      // The SDK's client cannot write such a number itself.
      const write = child.stdin.write.bind(child.stdin);
      t.mock.method(child.stdin, 'write', (chunk, ...rest) =>
        write(Buffer.from(chunk).toString().replace('"LONG"', '9007199254740993'), ...rest),
      );
      replies.push(...['LONG', 5].map((n) => () => ({ action: 'accept', content: { n } })));
      await session.prompt('/count');
      const [first, second] = heard.filter(({ is }) => is === 'form');
      assert.match(first.requestedSchema.properties.n.description, /3 is sent/);
      assert.match(second.message, /same digits/);
      assert.deepEqual(JSON.parse(said()).values, { n: 5 });
    },
  );

  await t.test(
    'an idle editor hears of a new mode and of new commands, which /tools lists and which work',
    QUICK,
    async () => {
      await other.setPermissionMode('allow');
      assert.equal((await until('config_option_update')).configOptions[0].currentValue, 'allow');
      const tools = ['echo', 'tools', 'two words', '100%'].map((name) => ({
        name,
        run: () => `ran ${name}`,
      }));
      const provider = await connectProvider({ host: rig.host, name: 'q', tools });
      t.after(() => provider.close());
      const names = (await until('available_commands_update')).availableCommands.map(({ name }) => name);
      await session.prompt('/tools');
      assert.deepEqual(said().match(/(?<=^\/)\S+/gm), names.slice(1));
      for (const [n, command] of ['q/echo', 'q/tools', 'two%20words', '100%25'].entries()) {
        assert.ok(names.includes(command), command);
        await session.prompt(`/${command}`);
        assert.ok(said().endsWith(`ran ${tools[n].name}`), said());
      }
    },
  );
});

test('a loaded session follows its running turn', async (t) => {
  const gate = deferred();
  const { overview, attach, sessionOf, heard, until, said, child, exited } = await acpRig(t, {
    host: { rules: [{ tool: 'echo', decision: 'ask' }] },
    onPermission: choose('once'),
    onElicit: () => ({ action: 'accept', content: { target: 'there' } }),
    async runTurn(turn) {
      turn.emitText('Before. ');
      if (turn.prompt !== 'go') return turn.call('hang');
      await turn.call('echo');
      await gate.promise;
      turn.emitText((await turn.call('ask')).structuredContent.values.target);
    },
  });
  const loadDuring = async (id, prompt, event) => {
    const client = await attach({ id });
    await client.prompt(prompt);
    await eventOf(client, event);
    heard.length = 0;
    const session = sessionOf(id);
    await session.load();
    return session;
  };

  await t.test('with its open request, its later text and form, and its end, each once', QUICK, async () => {
    const session = await loadDuring('a', 'go', 'permission_request');
    await until(({ status }) => status === 'completed');
    gate.resolve();
    assert.equal((await until(isEnd))._meta['capbroker/stopReason'], 'end_turn');
    assert.equal(said(), 'Before. there');
    const kinds = heard.map(({ is }) => is).filter((is) => ['tool_call', 'permission', 'form'].includes(is));
    assert.deepEqual(kinds, ['tool_call', 'permission', 'tool_call', 'form']);
    assert.equal((await session.prompt('go')).stopReason, 'end_turn');
  });

  await t.test('once, however often it is loaded, and a cancel stops it', QUICK, async () => {
    const session = await loadDuring('b', 'wait', 'call_progress');
    await until(isRunning);
    heard.length = 0;
    await session.load();
    await until(isRunning);
    session.cancel();
    await until(isEnd);
    assert.equal(said(), 'Before. \n\nThe turn was cancelled.\n\n');
    assert.deepEqual(statusesOf(heard), ['pending', 'in_progress', 'failed']);
  });

  await t.test('and leaves it running when the editor goes', QUICK, async () => {
    await loadDuring('c', 'wait', 'call_progress');
    await until('available_commands_update');
    child.stdin.end();
    assert.deepEqual(await exited, [0, null]);
    assert.equal((await overview.session('c').snapshot()).turn.state, 'running');
  });
});
