import type { Channel } from '#protocol';
import { dialSocket, SOCKET_SCHEME } from './byte-stream/local-socket.js';
import type { DialOptions } from './dial-options.js';
import { dialWebSocket } from './websocket/dial.js';

/** Opens a channel to an address that `host.listen` returned. */
export function dial(url: string, options: DialOptions): Promise<Channel> {
  return String(url).startsWith(SOCKET_SCHEME) ? dialSocket(url, options) : dialWebSocket(url, options);
}
