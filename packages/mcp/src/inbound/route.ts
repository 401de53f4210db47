// Which way a request leaves this process: through the app's own dispatcher, the environment's proxy, or straight.
import type { Dispatcher } from 'undici';
import { isLoopback } from '#transport';

type Undici = typeof import('undici');

/** Every version of undici, Node's own too, keeps the global dispatcher here in a form that ours can drive. */
const SHARED = Symbol.for('undici.globalDispatcher.1');
const NEWER = Symbol.for('undici.globalDispatcher.2');

const globalAt = (key: symbol): Dispatcher | undefined => Reflect.get(globalThis, key);

let loading: Promise<Undici> | undefined;

/** As it loads, undici 7 puts an agent of its own in place of one that an older undici has set. That is undone. */
export function loadUndici(): Promise<Undici> {
  const load = async () => {
    // Node sets its own dispatcher when this is first used.
    new Headers();
    const before = globalAt(SHARED);
    const undici = await import('undici');
    const after = globalAt(SHARED);
    if (before && after instanceof undici.Agent && isStock(after)) Reflect.set(globalThis, SHARED, before);
    return undici;
  };
  loading ??= load();
  return loading;
}

function hidden(owner: object, name: string): unknown {
  const key = Object.getOwnPropertySymbols(owner).find(({ description }) => description === name);
  return key && Reflect.get(owner, key);
}

/** Whether it is an `Agent` with no settings, as undici makes by itself. One in doubt is taken for the app's. */
function isStock(dispatcher: Dispatcher): boolean {
  const [options, factory] = [hidden(dispatcher, 'options'), hidden(dispatcher, 'factory')];
  return (
    /^_?Agent\d*$/.test(dispatcher.constructor.name) &&
    dispatcher.dispatch === Object.getPrototypeOf(dispatcher).dispatch &&
    typeof factory === 'function' &&
    factory.name.startsWith('defaultFactory') &&
    Object.values(options ?? {}).every((value) => value === undefined || value === Infinity)
  );
}

function dispatcherOfApp(isLocal: boolean): Dispatcher | undefined {
  const shared = globalAt(SHARED);
  const inner = shared?.constructor.name.endsWith('Dispatcher1Wrapper') ? globalAt(NEWER) : shared;
  if (!inner || isStock(inner)) return undefined;
  return isLocal && inner.constructor.name.includes('EnvHttpProxyAgent') ? undefined : shared;
}

function proxyIn(name: string): string {
  const value = process.env[name.toLowerCase()] || process.env[name];
  if (!value) return '';
  const url = value.includes('://') ? value : `http://${value}`;
  // The value may hold a password.
  if (!URL.canParse(url)) throw new Error(`${name} is not an address such as http://proxy.example.com:3128`);
  return url;
}

/** Chooses afresh for each request, since an app may set its proxy at any time. `close` ends only what is ours. */
export function routes(undici: Undici): { to(url: URL): Dispatcher; close(): Promise<void> } {
  const direct = new undici.Agent();
  let byEnvironment: Dispatcher | undefined;
  let isClosed = false;
  return {
    to({ hostname }) {
      if (isClosed) return direct;
      const isLocal = isLoopback(hostname) || hostname === '0.0.0.0' || hostname.endsWith('.localhost');
      const chosen = dispatcherOfApp(isLocal);
      if (chosen || isLocal) return chosen ?? direct;
      byEnvironment ??= new undici.EnvHttpProxyAgent({
        httpProxy: proxyIn('HTTP_PROXY'),
        httpsProxy: proxyIn('HTTPS_PROXY'),
      });
      return byEnvironment;
    },
    async close() {
      isClosed = true;
      await Promise.all([direct.destroy(), byEnvironment?.destroy()]);
    },
  };
}
