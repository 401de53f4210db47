import type { Duplex } from 'node:stream';
import { LINGER_MS } from './inbox.js';

/** The sockets of one listener, so that closing it leaves none. */
export class OpenSockets {
  readonly #sockets = new Set<Duplex>();

  add(socket: Duplex): void {
    this.#sockets.add(socket);
    socket.once('close', () => this.#sockets.delete(socket));
  }

  /** Gives goodbyes a moment to go out. */
  async closeAll(): Promise<void> {
    const sockets = [...this.#sockets];
    const linger = setTimeout(() => {
      for (const socket of sockets) socket.destroy();
    }, LINGER_MS);
    await Promise.all(sockets.map((socket) => new Promise((closed) => socket.once('close', closed))));
    clearTimeout(linger);
  }
}
