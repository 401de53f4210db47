import { readFileSync } from 'node:fs';
import { connectProvider, createHost } from 'capbroker';
import { SessionClient } from 'capbroker/client';
import { serveSessions } from 'capbroker/session';
import { TARGET_FORM } from '../sessions/rig.js';
import { watchedPage } from './page.js';

const built = (file, type) => ({
  type: `${type}; charset=utf-8`,
  body: readFileSync(`dist/inspector/${file}`, 'utf8'),
});
export const inspectorPages = {
  '/': built('index.html', 'text/html'),
  '/main.js': built('main.js', 'text/javascript'),
  '/style.css': built('style.css', 'text/css'),
  '/icon.svg': built('icon.svg', 'image/svg+xml'),
};
const input = {
  type: 'object',
  properties: { word: { type: 'string' }, pin: { type: 'string', writeOnly: true } },
};
const nested = {
  type: 'object',
  properties: {
    users: {
      type: 'array',
      minItems: 1,
      items: { properties: { age: { type: 'integer', minimum: 18 } }, required: ['age'] },
    },
  },
  required: ['users'],
};
export const press = (page, name) => page.getByRole('button', { name, exact: true }).first().click();
export const go = (page, name) => page.getByRole('link', { name, exact: true }).click();
export const see = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();
export const seeConnected = (page) => page.getByText('Connected', { exact: true }).waitFor();

/** Readies a tab for the next case. Tabs are slow to open, and a case's own port already gives it its own storage. */
export async function leave(tab) {
  await tab.unrouteAll({ behavior: 'ignoreErrors' });
  await tab.goto('about:blank');
  await tab.setViewportSize({ width: 1280, height: 720 });
}

/**
 * A host with 29 tools, and a way to serve it again. `t02` asks permission, `t03` never ends, `t04` asks a form
 * and `t29` needs JSON.
 */
export async function inspectorRig(t, tab, options = {}) {
  const runs = [];
  const rules = [{ tool: 't02', decision: 'ask', ...options.rule }, { decision: 'allow' }];
  const host = createHost({ rules, secrets: options.secrets });
  const tools = Array.from({ length: 29 }, (_, index) => ({
    name: `t${String(index + 1).padStart(2, '0')}`,
    input: index === 28 ? nested : input,
    run(args, { signal, ask }) {
      runs.push(args);
      if (index === 3) return ask(TARGET_FORM);
      if (index !== 2) return `said ${args.word}`;
      return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    },
  }));
  const provider = await connectProvider({ host, name: 'p', tools });
  const others = [];
  const servers = [];
  t.after(async () => {
    for (const page of others) await page.close();
    await leave(tab);
    for (const server of servers) await server.close();
    await host.close();
  });
  const serve = async (more = {}) => {
    const { authenticate } = options;
    servers.push(await serveSessions({ host, authenticate, pages: inspectorPages, ...more }));
    return servers.at(-1);
  };
  const server = await serve();
  const open = async (token = server.token, page = tab) => {
    await page.goto(`${server.url}/#token=${token}`);
    await seeConnected(page);
    return page;
  };
  const openAnother = async (token) => {
    others.push(await watchedPage(t, tab.context()));
    return open(token, others.at(-1));
  };
  const ask = async (args = {}, token = server.token) =>
    (await SessionClient.createOrAttach({ url: server.url, token })).call('t02', args);
  return {
    host,
    runs,
    provider,
    server,
    serve,
    open,
    openAnother,
    ask,
    port: Number(new URL(server.url).port),
  };
}

export async function say(page, word) {
  await page.locator('[name=word]').fill(word);
  await press(page, 'Call');
  await see(page, `said ${word}`);
}
