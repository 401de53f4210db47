import type { Channel, Encoding } from '#protocol';

/** Watches all that passes over a child's standard input and output. It must not throw, or keep the bytes. */
export interface Tap {
  message(from: 'host' | 'provider', encoding: Encoding, bytes: Uint8Array): void;
  /** Output that is not a message. */
  noise(text: string): void;
}

export function tapped(channel: Channel, tap: Tap): Channel {
  return {
    get encoding() {
      return channel.encoding;
    },
    networked: channel.networked,
    copies: channel.copies,
    listen: (listener) =>
      channel.listen({
        message(bytes) {
          tap.message('provider', channel.encoding, bytes);
          listener.message(bytes);
        },
        closed: (fault) => listener.closed(fault),
      }),
    send(bytes, written) {
      tap.message('host', channel.encoding, bytes);
      channel.send(bytes, written);
    },
    close: (reason) => channel.close(reason),
    destroy: () => channel.destroy(),
  };
}
