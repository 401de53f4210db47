import { ConnectionError, messageOf, randomId } from '#protocol';
import { checkRules, isLoopback, type RequestRules } from './guard.js';

/** Where a server listens, and whom it lets in. */
export interface HttpOptions extends RequestRules {
  /** Default: 0, any free port. */
  readonly port?: number;
  /** Default: 127.0.0.1. */
  readonly hostname?: string;
  /** What clients must present. Default: a fresh one. */
  readonly token?: string;
}

/** Fills in the defaults. On loopback, no `Host` but a loopback name is let in unless it is listed. */
export function httpAccess(options: HttpOptions) {
  const { port = 0, hostname = '127.0.0.1', token = randomId(32), allowedOrigins } = options;
  const { allowedHosts = isLoopback(hostname) ? [] : undefined } = options;
  if (typeof token !== 'string' || !/^[!-~]+$/.test(token))
    throw new TypeError('token must be printable ASCII with no spaces; leave it out to get a fresh one.');
  const rules: RequestRules = { allowedOrigins, allowedHosts };
  checkRules(rules);
  return { port, hostname, token, rules };
}

export function cannotListen(hostname: string, port: number, cause: unknown): ConnectionError {
  const message = `Cannot listen on ${hostname}:${port}: ${messageOf(cause)}. Port 0 picks a free one.`;
  return new ConnectionError('cannot_listen', message, { cause });
}

/** The URL by which this machine reaches a server, given what its `address()` returned. */
export function urlOf(scheme: string, bound: { address: string; port: number } | string | null): string {
  if (!bound || typeof bound === 'string') throw new TypeError('The server must listen on a TCP port.');
  const address = bound.address === '0.0.0.0' || bound.address === '::' ? 'localhost' : bound.address;
  return `${scheme}://${address.includes(':') ? `[${address}]` : address}:${bound.port}`;
}
