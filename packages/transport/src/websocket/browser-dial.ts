import { type Channel, ConnectionError, type Encoding } from '#protocol';
import type { DialOptions } from '../dial-options.js';
import { Inbox } from '../inbox.js';
import { DROPPED, faultOfClose, parseWebSocketUrl, SUBPROTOCOLS } from './conventions.js';

const encoder = new TextEncoder();
const decoder = new TextDecoder();

function channelOf(socket: WebSocket, encoding: Encoding): Channel {
  const inbox = new Inbox();
  socket.binaryType = 'arraybuffer';
  socket.addEventListener('message', ({ data }) => {
    inbox.message(typeof data === 'string' ? encoder.encode(data) : new Uint8Array(data));
  });
  socket.addEventListener('close', ({ code }) => inbox.closed(faultOfClose(code)));
  // A browser does not say when a write is done, only how much is waiting.
  const afterWrite = (written: () => void) => {
    setTimeout(() =>
      socket.readyState === socket.OPEN && socket.bufferedAmount > 0 ? afterWrite(written) : written(),
    );
  };
  return {
    encoding,
    networked: true,
    listen: (listener) => inbox.listen(listener),
    send(message, written) {
      if (socket.readyState !== socket.OPEN) return;
      socket.send(encoding === 'json' ? decoder.decode(message) : message.slice());
      if (written) afterWrite(written);
    },
    close: () => socket.close(1000),
    destroy() {
      socket.close(DROPPED);
      inbox.closed();
    },
  };
}

export async function dialWebSocket(
  url: string,
  { encoding = 'cbor', signal }: DialOptions,
): Promise<Channel> {
  const address = parseWebSocketUrl(url);
  signal?.throwIfAborted();
  const socket = new WebSocket(address, SUBPROTOCOLS[encoding]);
  const channel = channelOf(socket, encoding);
  const giveUp = () => channel.destroy();
  signal?.addEventListener('abort', giveUp);
  try {
    return await new Promise((resolve, reject) => {
      socket.addEventListener('open', () => resolve(channel));
      socket.addEventListener('close', () => {
        const message = `cannot reach ${address.origin}. Is the host listening there, with this page in its allowedOrigins?`;
        reject(signal?.aborted ? signal.reason : new ConnectionError('unreachable', message));
      });
    });
  } finally {
    signal?.removeEventListener('abort', giveUp);
  }
}
