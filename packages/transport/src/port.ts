import { bytesOf, type Channel, ConnectionError } from '#protocol';
import { Inbox } from './inbox.js';
import { nextTurn } from './next-turn.js';

type PortEvent = 'message' | 'close';

/** One end of a `MessageChannel`: Node's, a browser's, or Electron's `MessagePortMain`. */
export type Port = {
  postMessage(message: unknown): void;
  start(): void;
  close(): void;
} & (
  | { on(event: PortEvent, listener: (event: unknown) => void): unknown }
  | { addEventListener(event: PortEvent, listener: (event: unknown) => void): void }
);

/** A channel over a port that is used for nothing else. */
export function portChannel(port: Port): Channel {
  if (typeof port?.postMessage !== 'function' || typeof port.start !== 'function') {
    throw new TypeError(
      'That is not a MessagePort. Make a MessageChannel, and give one of its ports to each side.',
    );
  }
  const inbox = new Inbox();
  const post = (message: Uint8Array | null) => {
    try {
      port.postMessage(message);
    } catch {
      inbox.closed();
    }
  };
  const close = () => {
    // Browsers do not tell one end that the other has closed, so a null does.
    post(null);
    port.close();
    nextTurn(() => inbox.closed());
  };
  const onMessage = (event: unknown) => {
    // Node hands over the message itself; browsers and Electron wrap it in an event.
    const data = typeof event === 'object' && event !== null && 'data' in event ? event.data : event;
    const bytes = bytesOf(data);
    if (bytes) inbox.message(bytes);
    else if (data === null) inbox.closed();
    else
      inbox.closed(
        new ConnectionError('protocol_violation', 'something else is posting messages on this port'),
      );
  };
  const listen = 'on' in port ? port.on.bind(port) : port.addEventListener.bind(port);
  listen('message', onMessage);
  listen('close', () => inbox.closed());
  port.start();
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
