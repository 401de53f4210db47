import type { Channel } from '#protocol';
import { channelPair, dial, parentChannel, portChannel } from '#transport';
import type { HostAddress } from './options.js';

/** The channel to a host that started this process says how long that host lets it clean up. */
export type HostChannel = Channel & { readonly stopMs?: number };

/** The way to a host. */
export interface Route {
  open(signal: AbortSignal): HostChannel | Promise<HostChannel>;
  /** Whether `open` can be called again after its channel is lost. */
  readonly reopens: boolean;
}

const WAYS = ['url', 'port', 'host', 'channel', 'dial'] as const;

export function routeTo(address: HostAddress): Route {
  const { url, port, host, channel, encoding, tls } = address;
  const given = WAYS.filter((way) => address[way] !== undefined);
  if (given.length > 1)
    throw new TypeError(`connectProvider takes one way to the host, not ${given.join(' and ')}.`);
  if (address.dial) return { open: address.dial, reopens: true };
  if (url !== undefined) return { open: (signal) => dial(url, { encoding, tls, signal }), reopens: true };
  if (channel) return { open: () => channel, reopens: false };
  if (port !== undefined) {
    const overPort = portChannel(port);
    return { open: () => overPort, reopens: false };
  }
  if (host !== undefined) {
    if (typeof host.accept !== 'function')
      throw new TypeError('host must be what createHost() returned. For an address, use url.');
    const open = () => {
      const [ours, theirs] = channelPair();
      // A refusal comes back over the channel too.
      host.accept(theirs).catch(() => {});
      return ours;
    };
    return { open, reopens: false };
  }
  if (address.token !== undefined)
    throw new TypeError(
      'connectProvider was given a token but no url. Pass both, as host.listen() returned them.',
    );
  return { open: () => parentChannel(encoding), reopens: false };
}
