import type { ChannelListener, ConnectionError } from '#protocol';

/** The receiving half of a channel: it holds what arrives before `listen`, and reports the close once, last. */
export class Inbox implements ChannelListener {
  #listener: ChannelListener | undefined;
  #early: Uint8Array[] = [];
  #closed: { fault: ConnectionError | undefined } | undefined;

  listen(listener: ChannelListener): void {
    queueMicrotask(() => {
      for (const bytes of this.#early) listener.message(bytes);
      this.#early = [];
      this.#listener = listener;
      if (this.#closed) listener.closed(this.#closed.fault);
    });
  }

  message(bytes: Uint8Array): void {
    if (this.#closed) return;
    if (this.#listener) this.#listener.message(bytes);
    else this.#early.push(bytes);
  }

  closed(fault?: ConnectionError): void {
    if (this.#closed) return;
    this.#closed = { fault };
    this.#listener?.closed(fault);
  }
}

/** How long a graceful close may take before the socket is dropped. */
export const LINGER_MS = 1_000;
