import type { Encoding } from '../codec/codec.js';
import type { ConnectionError } from '../errors.js';

/** Takes what a channel delivers. */
export interface ChannelListener {
  /** One whole message. The listener may keep the bytes. */
  message(bytes: Uint8Array): void;
  /**
   * Called once, last, however the channel ends. With no `fault` it merely dropped, and a link may resume
   * on another. A `fault`, such as an oversized message, ends the link for good.
   */
  closed(fault?: ConnectionError): void;
}

/** A transport: something that carries messages both ways, whole and in order, until it closes. */
export interface Channel {
  /** How messages are encoded. A byte stream may not know until the first one has come. */
  readonly encoding: Encoding;
  /** Whether it can go silent without closing. Only such channels get heartbeats. */
  readonly networked: boolean;
  /** Bytes received so far, parts of messages included. Without it, a slowly arriving message looks like silence. */
  readonly bytesRead?: number | undefined;
  /** Whether it keeps no hold on a message once that is written, so that the link may reuse the bytes. */
  readonly copies?: boolean;
  /** Starts delivery; called once. Nothing that came earlier is lost, and no call is made from within this one. */
  listen(listener: ChannelListener): void;
  /** Never throws. `written` is called on a later turn of the event loop, once the bytes have left. */
  send(message: Uint8Array, written?: () => void): void;
  /** Closes after what was sent has gone out, or soon regardless. `reason` is for transports that can pass one on. */
  close(reason?: ConnectionError): void;
  /** Closes now, without waiting for a peer that may be gone. */
  destroy(): void;
}
