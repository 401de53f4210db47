import type { ServerResponse } from 'node:http';
import { type Log, randomId } from '#protocol';
import { bearsToken, refusalOfRequest, serveHttp } from '#transport';

const PATH = '/callback';

/** The loopback address that the browser is sent back to. */
export interface Callback {
  readonly url: string;
  readonly state: string;
  /** The first redirect that has the right `state`. Its page waits for `tell`. */
  readonly arrived: Promise<{ readonly params: URLSearchParams; tell(text: string): void }>;
  close(): Promise<void>;
}

function respond(response: ServerResponse, status: number, text: string): void {
  response
    .writeHead(status, {
      'content-type': 'text/plain; charset=utf-8',
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
      connection: 'close',
    })
    .end(`${text}\n`);
}

export async function listenForCallback(port: number, log: Log): Promise<Callback> {
  const state = randomId(24);
  let arrive: ((redirect: Awaited<Callback['arrived']>) => void) | undefined;
  const arrived: Callback['arrived'] = new Promise((resolve) => {
    arrive = resolve;
  });
  const { url, close } = await serveHttp(
    { port, hostname: '127.0.0.1' },
    ({ method, url: target = '', headers: { host } }, response) => {
      const isOurs = method === 'GET' && target.startsWith(`${PATH}?`);
      if (!isOurs || refusalOfRequest({ host }, { allowedHosts: [] }))
        return respond(response, 404, 'Not found.');
      const params = new URLSearchParams(target.slice(PATH.length));
      // Any page can send a browser here, so a wrong request does not end the sign-in.
      if (!arrive || !bearsToken(`Bearer ${params.get('state') ?? ''}`, state))
        return respond(response, 400, 'This is not the sign-in that capbroker is waiting for.');
      arrive({ params, tell: (text) => respond(response, 200, text) });
      arrive = undefined;
    },
    log,
  );
  return { url: `${url}${PATH}`, state, arrived, close };
}
