import type { Channel } from 'capbroker/protocol';
import { dial } from 'capbroker/transport';
import type { HostAddress } from './options.js';

/** The way to a host. */
export interface Route {
  open(signal: AbortSignal): Channel | Promise<Channel>;
  /** Whether `open` can be called again after its channel is lost. */
  readonly reopens: boolean;
}

export function routeTo(address: HostAddress): Route {
  const { url, encoding, tls } = address;
  if (address.dial) return { open: address.dial, reopens: true };
  if (url === undefined)
    throw new TypeError('connectProvider needs the url and token that host.listen() returned.');
  return { open: (signal) => dial(url, { encoding, tls, signal }), reopens: true };
}
