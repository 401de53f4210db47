import { randomFillSync } from 'node:crypto';
import { type Channel, ConnectionError, messageOf } from '#protocol';
import type { DialOptions } from '../dial-options.js';
import { isLoopback } from '../http/guard.js';
import { WebSocketChannel } from './channel.js';
import { parseWebSocketUrl, SUBPROTOCOLS } from './conventions.js';

/** The host's limit is not known before its welcome. The link applies it from then on. */
const LARGEST_MESSAGE = 2 ** 31 - 1;

function refusalOf(status: number | undefined, origin: string): ConnectionError {
  if (status === 403)
    return new ConnectionError('forbidden', `${origin} refused this Host or Origin (HTTP 403)`);
  return new ConnectionError(
    'unreachable',
    `${origin} answered HTTP ${status}; check that the url is a capbroker host's`,
  );
}

export async function dialWebSocket(
  url: string,
  { encoding = 'cbor', tls, signal }: DialOptions,
): Promise<Channel> {
  const address = parseWebSocketUrl(url);
  const { WebSocket } = await import('ws');
  signal?.throwIfAborted();
  let isLocal = false;
  const socket = new WebSocket(address, SUBPROTOCOLS[encoding], {
    ...tls,
    perMessageDeflate: false,
    maxPayload: LARGEST_MESSAGE,
    skipUTF8Validation: true,
    // RFC 6455 has clients mask so that a web page cannot forge requests to a caching proxy on the way. Within
    // one machine there is no such way, and an all-zero mask spares both ends a pass over every byte.
    generateMask: (mask) => (isLocal ? mask.fill(0) : randomFillSync(mask)),
  });
  socket.once('upgrade', (response) => {
    // Bun has a `ws` of its own, whose response has no socket.
    isLocal = isLoopback(response.socket?.remoteAddress ?? '');
  });
  const channel = new WebSocketChannel(socket, encoding, LARGEST_MESSAGE);
  const giveUp = () => socket.terminate();
  signal?.addEventListener('abort', giveUp);
  try {
    return await new Promise((resolve, reject) => {
      socket.once('open', () => resolve(channel));
      socket.once('unexpected-response', (_request, { statusCode }) => {
        reject(refusalOf(statusCode, address.origin));
        giveUp();
      });
      socket.once('error', (cause) => {
        const message = `cannot reach ${address.origin}: ${messageOf(cause)}. Is the host listening there?`;
        reject(signal?.aborted ? signal.reason : new ConnectionError('unreachable', message, { cause }));
      });
    });
  } finally {
    signal?.removeEventListener('abort', giveUp);
  }
}
