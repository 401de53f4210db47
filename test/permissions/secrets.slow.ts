import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectProvider } from 'capbroker';
import { connectMcp } from 'capbroker/mcp';
import { launch, skip } from '../chromium.js';
import { capbroker, scratchFile, serving } from '../command.js';
import { hostFor, quirky } from '../mcp/rig.js';
import { textOf } from '../rig.js';
import { watchedPage } from '../ui/page.js';

const PROVIDER = `
const { connectProvider } = await import(${JSON.stringify(new URL('../../dist/index.js', import.meta.url))});
const fields = [{ kind: 'string', name: 'k', label: 'K', secret: true, default: 'preset-key' }];
async function run(args, { ask, progress }) {
  progress({ message: 'trying ' + args.pin });
  await ask({ message: 'Key?', fields });
  throw new Error('refused ' + Object.values(args));
}
await connectProvider({ name: 'p', tools: [{ name: 'open', input: { properties: { pin: { writeOnly: true } } }, run }] });`;

test('the command prints no secret, even with --trace', async () => {
  const config = scratchFile({
    providers: { p: { command: process.execPath, args: ['--input-type=module', '-e', PROVIDER] } },
    secrets: [{ tool: 'p__open', args: ['word'] }],
  });
  const args = '{"pin": "pin-7391", "word": "hunter", "door": "front"}';
  const { stderr } = await capbroker(['call', 'open', args, '--trace', '--verbose', '--config', config]);
  assert.match(stderr, /"args":\{"pin":"\[secret\]","word":"\[secret\]","door":"front"\}/);
  assert.match(stderr, /open: .*refused \[secret\],\[secret\],front/);
  assert.doesNotMatch(stderr, /pin-7391|hunter|preset-key/);
});

test("an MCP server's marks count, in its tools and in its forms", async (t) => {
  const seen = [];
  const values = { a: 'pin-7391', b: 'hunter' };
  const { host } = hostFor(t, { onInteraction: (form) => seen.push(form) && { action: 'accept', values } });
  host.on('call_ended', (event) => seen.push(event));
  await connectMcp(host, { name: 'q', ...quirky() });
  const properties = { a: { type: 'string', format: 'password' }, b: { type: 'string', writeOnly: true } };
  const schema = { type: 'object', properties };
  const result = await host.call('ask', { message: 'Sign in', schema, key: 'preset-key' });
  assert.match(textOf(result), /pin-7391.*hunter/);
  assert.deepEqual(
    seen[0].fields.map(({ secret }) => secret),
    [true, true],
  );
  assert.doesNotMatch(JSON.stringify(seen), /pin-7391|hunter|preset-key/);
});

test('the inspector and its forms take secrets in password inputs, and keep none', { skip }, async (t) => {
  const server = await serving(t, ['serve', '--store', scratchFile(undefined, 'sessions.db')]);
  const got = [];
  const fields = [{ kind: 'string', name: 'code', label: 'Code', secret: true }];
  const run = async (args, { ask }) =>
    got.push(args, (await ask({ message: 'Code?', fields })).values) && 'opened';
  const input = { properties: { pin: { type: 'string', writeOnly: true }, doors: { type: 'object' } } };
  const provider = await connectProvider({
    ...server.providers,
    name: 'p',
    tools: [{ name: 'open', input, run }],
  });
  t.after(() => provider.close());
  const page = await watchedPage(t, await launch(t), `${server.url}/#token=${server.token}`);
  await page.getByRole('link', { name: 'open', exact: true }).click();
  await page.locator('input[type=password][name=pin]').fill('pin-7391');
  await page.getByRole('button', { name: 'Call', exact: true }).click();
  await page.locator('capability-form input[type=password]').fill('hunter');
  await page.getByRole('button', { name: 'Submit' }).click();
  await page.getByText('opened').first().waitFor();
  assert.deepEqual(got, [{ pin: 'pin-7391' }, { code: 'hunter' }]);
  assert.equal(await page.locator('input[name=pin]').inputValue(), '');
  assert.doesNotMatch(await page.content(), /pin-7391|hunter/);
});
