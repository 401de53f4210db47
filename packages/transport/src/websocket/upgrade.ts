import type { IncomingMessage, Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { oversized } from '#protocol';
import { checkRules, type RequestRules, refusalOfRequest } from '../http/guard.js';
import type { ListenerHooks } from '../listener.js';
import { OpenSockets } from '../open-sockets.js';
import { WebSocketChannel } from './channel.js';
import { closeFrameFor, encodingOf, SUBPROTOCOLS, TOO_BIG } from './conventions.js';
import { routeUpgrades, turnAway } from './upgrade-router.js';

/** `ws` keeps its limit in 32 bits. */
const LARGEST_PAYLOAD = 2 ** 31 - 1;

/** Turns a server's upgrade requests for `path` into channels. Returns the function that stops it. */
export async function handleUpgrades(
  server: Server,
  path: string,
  rules: RequestRules,
  { limits, onChannel, onTrouble }: ListenerHooks,
): Promise<() => Promise<void>> {
  checkRules(rules);
  const { WebSocket, WebSocketServer } = await import('ws');
  const [, tooBig] = closeFrameFor(oversized(limits.maxMessageBytes));
  // `ws` closes on an oversized message before it tells us, and gives the peer a code with no reason.
  class ExplainingSocket extends WebSocket {
    override close(code?: number, reason?: string | Buffer): void {
      super.close(code, reason ?? (code === TOO_BIG ? tooBig : undefined));
    }
  }
  const sockets = new OpenSockets();
  const webSockets = new WebSocketServer({
    WebSocket: ExplainingSocket,
    noServer: true,
    clientTracking: false,
    perMessageDeflate: false,
    skipUTF8Validation: true,
    maxPayload: Math.min(limits.maxMessageBytes, LARGEST_PAYLOAD),
    handleProtocols: (offered) => [...offered].find(encodingOf) ?? false,
  });

  const onUpgrade = (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    const { headers } = request;
    const { remoteAddress } = request.socket;
    const refuse = (status: string, reason: string) => {
      onTrouble(`refused a connection from ${remoteAddress}: ${reason}`);
      turnAway(socket, status, reason);
    };
    const refusal = refusalOfRequest(headers, rules);
    const offered = headers['sec-websocket-protocol']?.split(',') ?? [];
    const encoding = offered.map((name) => encodingOf(name.trim())).find(Boolean);
    if (refusal) {
      refuse('403 Forbidden', refusal);
    } else if (!encoding) {
      refuse('400 Bad Request', `Ask for the subprotocol ${SUBPROTOCOLS.cbor} or ${SUBPROTOCOLS.json}.`);
    } else {
      webSockets.handleUpgrade(request, socket, head, (webSocket) => {
        sockets.add(socket);
        onChannel(new WebSocketChannel(webSocket, encoding, limits.maxMessageBytes, request.socket), {
          headers,
          remoteAddress,
        });
      });
    }
  };

  const unroute = routeUpgrades(server, path, onUpgrade);
  return () => {
    unroute();
    return sockets.closeAll();
  };
}
