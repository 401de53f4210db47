import type { WebSocket } from 'ws';
import {
  type Channel,
  type ChannelListener,
  ConnectionError,
  type Encoding,
  handedOver,
  oversized,
} from '#protocol';
import { Inbox, LINGER_MS } from '../inbox.js';
import { closeFrameFor, faultOfClose } from './conventions.js';

type Counted = { readonly bytesRead: number };

/** A channel over a socket of the `ws` package. */
export class WebSocketChannel implements Channel {
  readonly networked = true;
  readonly copies = true;
  readonly encoding: Encoding;
  readonly #socket: WebSocket;
  readonly #inbox = new Inbox();
  readonly #sendOptions: { binary: boolean };
  #raw: Counted | undefined;

  /** A socket that is still dialling has no `raw` yet, and gets it with its upgrade. */
  constructor(socket: WebSocket, encoding: Encoding, maxMessageBytes: number, raw?: Counted) {
    this.#raw = raw;
    socket.once('upgrade', (response) => {
      this.#raw = response.socket;
    });
    this.encoding = encoding;
    this.#socket = socket;
    this.#sendOptions = { binary: encoding === 'cbor' };
    socket.on('message', (data) => {
      if (data instanceof Uint8Array) this.#inbox.message(handedOver(data));
    });
    socket.on('close', (code) => this.#inbox.closed(faultOfClose(code)));
    socket.on('error', (error) => {
      const code = 'code' in error ? String(error.code) : '';
      if (!code.startsWith('WS_ERR_')) return;
      const tooBig = code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH';
      this.#inbox.closed(
        tooBig ? oversized(maxMessageBytes) : new ConnectionError('protocol_violation', error.message),
      );
      this.close();
    });
  }

  get bytesRead(): number | undefined {
    return this.#raw?.bytesRead;
  }

  listen(listener: ChannelListener): void {
    this.#inbox.listen(listener);
  }

  send(message: Uint8Array, written?: () => void): void {
    if (this.#socket.readyState !== this.#socket.OPEN) return;
    this.#socket.send(message, this.#sendOptions, written && (() => setImmediate(written)));
  }

  close(reason?: ConnectionError): void {
    if (this.#socket.readyState === this.#socket.CLOSED) return;
    this.#socket.close(...closeFrameFor(reason));
    const linger = setTimeout(() => this.destroy(), LINGER_MS);
    this.#socket.once('close', () => clearTimeout(linger));
  }

  destroy(): void {
    this.#socket.terminate();
  }
}
