import { inert, whenAborted } from '#protocol';
import { isLoopback } from '#transport';
import { withStopSignal } from '../stop-signal.js';
import { UsageError } from '../usage-error.js';
import { inspectorUrl, openInBrowser } from './inspector.js';
import { type ServerFlags, type StartedServer, startServer } from './start.js';

export interface ServeFlags extends ServerFlags {
  readonly store: string;
  readonly json?: boolean;
  readonly open?: boolean;
}

function checkFlags({ token, providerToken, store, hostname, allowOrigin = [] }: ServeFlags): void {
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
  // Node would take an empty one for every interface.
  if (hostname === '') throw new UsageError('--hostname needs an address, such as 127.0.0.1.');
  const odd = allowOrigin.find((origin) => !/^[a-z][\w+.-]*:\/\/[^/*]+$/.test(origin));
  if (odd !== undefined)
    throw new UsageError(
      `--allow-origin takes an origin with no path, such as https://app.example.com, not ${odd}.`,
    );
}

/** A token that was given is not repeated, since this text often ends up in a log. */
function banner({ url, token, host, providers }: StartedServer, flags: ServeFlags): string {
  const shown = (fresh: string | undefined, given: string | undefined) => (given ? 'as given' : fresh);
  const running = host.providers().map(({ name, tools }) => `${inert(name)} (${tools.length})`);
  return [
    `Sessions   ${url}  token ${shown(token, flags.token)}`,
    `Inspector  ${flags.token ? `${url}/` : inspectorUrl({ url, token })}`,
    `Providers  ${providers?.url}  token ${shown(providers?.token, flags.providerToken)}`,
    `Store      ${inert(flags.store)}`,
    `Tools      ${running.join(', ') || 'none yet'}`,
  ].join('\n');
}

/** Serves until the process is asked to stop. */
export async function runServe(flags: ServeFlags): Promise<void> {
  checkFlags(flags);
  await withStopSignal(async (signal) => {
    const server = await startServer({ providerPort: 0, ...flags }, signal);
    try {
      const { url, token, providers } = server;
      process.stdout.write(
        `${flags.json ? JSON.stringify({ url, token, providers }) : banner(server, flags)}\n`,
      );
      if (flags.hostname !== undefined && !isLoopback(flags.hostname))
        process.stderr.write(
          'capbroker: other machines can connect, and nothing is encrypted. Put TLS in front.\n',
        );
      if (flags.open) await openInBrowser(server);
      await whenAborted(signal);
    } finally {
      await server.close();
    }
  });
}
