import { inert, whenAborted } from '#protocol';
import { isLoopback } from '#transport';
import { addressFileOf } from '../flags.js';
import { keepRunning, untilGreeting } from '../live/keep-running.js';
import { stderrLog } from '../stderr-logger.js';
import { UsageError } from '../usage-error.js';
import { inspectorUrl, openInBrowser } from './inspector.js';
import { explainTakenPort, portOf, readAddress, type SavedAddress, saveAddress } from './saved-address.js';
import { type ServerFlags, type StartedServer, startServer } from './start.js';

export interface ServeFlags extends ServerFlags {
  readonly store: string;
  readonly json?: boolean;
  readonly open?: boolean;
}

function checkFlags({ token, providerToken, store, durable, hostname, allowOrigin = [] }: ServeFlags): void {
  const tokens = {
    '--token or CAPBROKER_TOKEN': token,
    '--provider-token or CAPBROKER_PROVIDER_TOKEN': providerToken,
  };
  for (const [source, value] of Object.entries(tokens)) {
    if (value !== undefined && !/^[!-~]+$/.test(value))
      throw new UsageError(
        `${source} must be printable ASCII with no spaces. Leave it out to get a fresh one.`,
      );
  }
  if (token !== undefined && token === providerToken)
    throw new UsageError(
      "The providers' token must differ from the API's, or a provider could approve its own calls.",
    );
  if (store === '') throw new UsageError('--store needs a file, or :memory:.');
  if (durable && store === ':memory:')
    throw new UsageError(
      '--durable needs a store that outlasts the process. Give --store a file, or leave it out.',
    );
  // Node would take an empty one for every interface.
  if (hostname === '') throw new UsageError('--hostname needs an address, such as 127.0.0.1.');
  const odd = allowOrigin.find((origin) => !/^[a-z][\w+.-]*:\/\/[^/*]+$/.test(origin));
  if (odd !== undefined)
    throw new UsageError(
      `--allow-origin takes an origin with no path, such as https://app.example.com, not ${odd}.`,
    );
}

/** A token that was given or saved is not repeated, since this text often ends up in a log. */
function banner(
  { url, token, host, providers }: StartedServer,
  flags: ServeFlags,
  saved: Partial<SavedAddress>,
): string {
  const shown = (key: 'token' | 'providerToken', fresh: string | undefined) => {
    if (flags[key]) return 'as given';
    return saved[key] ? 'as before' : fresh;
  };
  const running = host.providers().map(({ name, tools }) => `${inert(name)} (${tools.length})`);
  return [
    `Sessions   ${url}  token ${shown('token', token)}`,
    `MCP        ${url}/mcp`,
    `Inspector  ${flags.token || saved.token ? `${url}/` : inspectorUrl({ url, token })}`,
    `Providers  ${providers?.url}  token ${shown('providerToken', providers?.token)}`,
    `Store      ${inert(flags.store)}`,
    ...(flags.durable ? [`Tokens     ${inert(addressFileOf(flags.store))}`] : []),
    `Tools      ${running.join(', ') || 'none yet'}`,
  ].join('\n');
}

/** What was saved, less all that a flag or a variable says. */
function notGiven(saved: SavedAddress | undefined, flags: ServeFlags): Partial<SavedAddress> {
  const given = new Map(Object.entries(flags));
  return Object.fromEntries(Object.entries(saved ?? {}).filter(([key]) => given.get(key) === undefined));
}

/** Serves until the process is asked to stop. */
export async function runServe(flags: ServeFlags): Promise<void> {
  checkFlags(flags);
  const file = addressFileOf(flags.store);
  const saved = flags.durable ? notGiven(await readAddress(file), flags) : {};
  const settings = { providerPort: 0, ...flags, ...saved };
  // A token that is given may be the one that was saved for the other side.
  checkFlags(settings);
  await keepRunning(flags, async (signal, follow) => {
    const server = await startServer(
      { ...settings, follow, speaksMcp: true, waitMs: untilGreeting() },
      signal,
    ).catch((error) => {
      throw explainTakenPort(error, file, saved);
    });
    try {
      const { url, token, providers } = server;
      // Only now, with the store locked, so that a second server on it cannot replace the first one's file.
      if (flags.durable && providers)
        await saveAddress(file, {
          port: portOf(url),
          token,
          providerPort: portOf(providers.url),
          providerToken: providers.token,
        });
      await Promise.race([server.ready, whenAborted(signal)]);
      if (signal.aborted) return;
      process.stdout.write(
        `${flags.json ? JSON.stringify({ url, token, providers }) : banner(server, flags, saved)}\n`,
      );
      if (flags.hostname !== undefined && !isLoopback(flags.hostname))
        stderrLog(flags).write(
          'warn',
          'other machines can connect, and nothing is encrypted. Put TLS in front.',
        );
      if (flags.open) await openInBrowser(server);
      await whenAborted(signal);
    } finally {
      await server.close();
    }
  });
}
