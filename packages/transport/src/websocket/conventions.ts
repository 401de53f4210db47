import { ConnectionError, type Encoding } from '#protocol';

export const SUBPROTOCOLS = { cbor: 'capbroker.v1.cbor', json: 'capbroker.v1.json' } as const;

const NORMAL = 1000;
const POLICY = 1008;
export const TOO_BIG = 1009;
/** "This socket only": browsers cannot drop a socket without sending some code. */
export const DROPPED = 4000;

export function encodingOf(subprotocol: string): Encoding | undefined {
  if (subprotocol === SUBPROTOCOLS.cbor) return 'cbor';
  return subprotocol === SUBPROTOCOLS.json ? 'json' : undefined;
}

/** The close frame for a reason. Its text must fit in 123 bytes; the `link.close` before it has the rest. */
export function closeFrameFor(reason: ConnectionError | undefined): [code: number, text: string] {
  if (!reason) return [NORMAL, ''];
  const text = `${reason.code}: ${reason.message}`.replace(/[^ -~]/g, '?').slice(0, 123);
  return [reason.code === 'closed' ? NORMAL : POLICY, text];
}

/** Which close codes end the link. Any other, such as a proxy's "going away", is a drop to resume from. */
export function faultOfClose(code: number): ConnectionError | undefined {
  if (code === NORMAL) return new ConnectionError('closed', 'the other end closed the connection');
  if (code !== TOO_BIG) return undefined;
  return new ConnectionError('limit_exceeded', 'the other end refused a message as too big');
}

/** Parses a host's address. It is never echoed whole, in case someone put a secret in it. */
export function parseWebSocketUrl(url: string): URL {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.protocol === 'ws:' || parsed?.protocol === 'wss:') return parsed;
  throw new ConnectionError(
    'bad_address',
    'url must be the ws:, wss: or unix: address that host.listen() returned',
  );
}
