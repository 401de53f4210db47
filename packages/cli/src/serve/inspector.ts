import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { ServeOptions } from 'capbroker/session';

type Address = { readonly url: string; readonly token: string };

const FILES = [
  ['/', 'index.html', 'text/html; charset=utf-8'],
  ['/main.js', 'main.js', 'text/javascript; charset=utf-8'],
  ['/style.css', 'style.css', 'text/css; charset=utf-8'],
  ['/icon.svg', 'icon.svg', 'image/svg+xml'],
] as const;
const UNBUILT = { '/': { type: 'text/plain', body: 'The inspector has not been built. Run: npm run build' } };

export async function inspectorPages(): Promise<ServeOptions['pages']> {
  const folder = join(
    dirname(createRequire(import.meta.url).resolve('capbroker/package.json')),
    'dist/inspector',
  );
  const pages = FILES.map(async ([path, file, type]) => [
    path,
    { type, body: await readFile(join(folder, file), 'utf8') },
  ]);
  return Promise.all(pages).then(Object.fromEntries, () => UNBUILT);
}

/** The token is in the fragment, which a browser never sends. */
export const inspectorUrl = ({ url, token }: Address) => `${url}/#token=${encodeURIComponent(token)}`;

export async function openInBrowser(server: Address): Promise<void> {
  const { default: open } = await import('open');
  const tell = () =>
    void process.stderr.write(`capbroker: no browser could be opened. Go to ${server.url}\n`);
  await open(inspectorUrl(server)).then((child) => child.once('error', tell), tell);
}
