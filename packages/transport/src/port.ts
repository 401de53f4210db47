import {
  bytesOf,
  type Channel,
  ConnectionError,
  nextTurn,
  openPort,
  type Port,
  type PortLike,
} from '#protocol';
import { Inbox } from './inbox.js';

export type { Port };

/** A channel over a port that is used for nothing else. */
export function portChannel(port: PortLike): Channel {
  const inbox = new Inbox();
  const { post, close: closePort } = openPort(port, {
    message(data) {
      const bytes = bytesOf(data);
      if (bytes) inbox.message(bytes);
      else
        inbox.closed(
          new ConnectionError('protocol_violation', 'something else is posting messages on this port'),
        );
    },
    closed: () => inbox.closed(),
  });
  const close = () => {
    closePort();
    nextTurn(() => inbox.closed());
  };
  return {
    encoding: 'cbor',
    networked: false,
    copies: true,
    listen: (listener) => inbox.listen(listener),
    send(message, written) {
      // Posting a view would clone the whole buffer behind it, with other connections' frames in it.
      post(new Uint8Array(message));
      if (written) nextTurn(written);
    },
    close,
    destroy: close,
  };
}
