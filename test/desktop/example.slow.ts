import assert from 'node:assert/strict';
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launch, skip } from '../chromium.js';
import { link } from '../installed.js';
import { isAlive } from '../mcp/rig.js';
import { deferred } from '../rig.js';
import { scratchFolder } from '../sessions/rig.js';

const EXAMPLE = 'examples/desktop-host';

test('the example has under 15 lines of glue, and the guide shows them as they are', () => {
  const lines = readdirSync(join(EXAMPLE, 'glue'))
    .flatMap((file) => readFileSync(join(EXAMPLE, 'glue', file), 'utf8').split('\n'))
    .filter((line) => !/^\s*(import |\/\/|$)/.test(line));
  assert.ok(lines.length > 0 && lines.length < 15, `${lines.length} lines`);
  const guide = readFileSync('docs/desktop.md', 'utf8');
  assert.deepEqual(
    lines.filter((line) => !guide.includes(line)),
    [],
  );
});

/** The renderer's half of Electron's IPC. */
const RENDERER = `const require = () => ({ ipcRenderer: { postMessage(channel, _data, [port]) {
  globalThis.fromMain = (data) => port.postMessage(data);
  toMain({ channel }).then(() => { port.onmessage = ({ data }) => toMain({ data }); });
} } });`;

async function start(t, browser, folder, userData) {
  const main = fork(join(folder, 'main.js'), {
    env: { USER_DATA: userData },
    execArgv: [],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const [utilities, pages, loaded] = [[], [], deferred()];
  t.after(() => [main.pid, ...utilities].filter(isAlive).map((pid) => process.kill(pid, 'SIGKILL')));
  main.on('message', ({ utility, file, preload, port, data }) => {
    if (utility) utilities.push(utility);
    else if (file) loaded.resolve({ file, preload });
    else pages[port]?.evaluate((message) => globalThis.fromMain(message), data).catch(() => {});
  });
  const openWindow = async () => {
    const { file, preload } = await loaded.promise;
    const page = await browser.newPage();
    let port;
    page.on('pageerror', (error) => assert.fail(error));
    await page.exposeFunction('toMain', ({ channel, data }) => {
      if (channel && port !== undefined) {
        pages[port] = undefined;
        main.send({ port, closed: true });
      }
      if (channel) port = pages.push(page) - 1;
      if (main.connected) main.send({ channel, port, data });
    });
    await page.addInitScript(`{ ${RENDERER} ${readFileSync(preload, 'utf8')} }`);
    await page.goto(pathToFileURL(file).href);
    return page;
  };
  const lines = createInterface(main.stdout)[Symbol.asyncIterator]();
  const quit = async () => {
    main.send({ quit: true });
    assert.deepEqual(await once(main, 'exit'), [0, null]);
    assert.deepEqual([utilities.length, utilities.filter(isAlive)], [1, []]);
  };
  return { openWindow, quit, said: async () => (await lines.next()).value };
}

test('the bundled example asks in Chromium windows, remembers a grant, and quits leaving nothing', {
  skip,
}, async (t) => {
  const [folder, userData, browser] = [scratchFolder(), scratchFolder(), await launch(t)];
  execFileSync(process.execPath, ['--import=tsx', join(EXAMPLE, 'build.ts'), folder]);
  cpSync('test/desktop/electron.cjs', join(folder, 'node_modules/electron/index.js'));
  // Electron's own Node has SQLite built in, and Node 20 has not.
  link(folder, '@photostructure/sqlite');

  const first = await start(t, browser, folder, userData);
  const [one, two] = [await first.openWindow(), await first.openWindow()];
  await two.getByText('needs permission to run').waitFor();
  await one.getByRole('button', { name: 'Always allow this tool' }).click();
  await two.getByText('needs permission to run').waitFor({ state: 'detached' });
  await one.getByLabel('Name').fill('half typed');
  await one.reload();
  await one.getByLabel('Name').fill('errands');
  await two.getByLabel('Name').waitFor();
  await one.getByRole('button', { name: 'Submit' }).click();
  await two.locator('capability-form').waitFor({ state: 'detached' });
  assert.equal(await first.said(), `Saved 4 words to ${join(userData, 'errands.txt')}`);
  assert.equal(readFileSync(join(userData, 'errands.txt'), 'utf8'), 'Buy milk and stamps');
  await first.quit();

  const second = await start(t, browser, folder, userData);
  await (await second.openWindow()).getByLabel('Name').waitFor();
  await second.quit();
  assert.equal(await second.said(), 'Nothing was saved.');
  assert.deepEqual(readdirSync(userData).sort(), ['capbroker.db', 'errands.txt']);
});
