import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

type Side = 'host' | 'provider';
export const SIDES: readonly Side[] = ['host', 'provider'];

/** One TCP connection through the proxy, and the things that can go wrong with it. */
export class Wire {
  /** Sees each piece on its way, and passes on what it likes. */
  relay = (to: Side, bytes: Buffer): void => this.write(to, bytes);
  readonly #sockets: Record<Side, Socket>;
  readonly #held = new Map<Side, Buffer[]>();
  #silent = false;

  constructor(sockets: Record<Side, Socket>, onGone: () => void) {
    this.#sockets = sockets;
    for (const from of SIDES) {
      const to = from === 'host' ? 'provider' : 'host';
      sockets[from]
        .on('data', (bytes: Buffer) => this.#silent || this.relay(to, bytes))
        // A reset is expected here, and `close` follows it.
        .on('error', () => {})
        .on('close', () => {
          if (sockets[to].closed) onGone();
          else if (!this.#silent && !this.#held.has(to)) sockets[to].end();
        });
    }
  }

  /** Whether it has been cut or half-opened. */
  get silent(): boolean {
    return this.#silent;
  }

  write(to: Side, bytes: Buffer): void {
    const held = this.#held.get(to);
    if (held) held.push(bytes);
    else if (this.#sockets[to].writable) this.#sockets[to].write(bytes);
  }

  /** Closes both ends at once. */
  cut(): void {
    this.halfOpen(...SIDES);
  }

  /** Nothing more gets through, not even a close. Only the sides in `told` see their socket end. */
  halfOpen(...told: Side[]): void {
    this.#silent = true;
    this.#held.clear();
    for (const side of told) this.#sockets[side].destroy();
  }

  /** Holds back what goes to one side, a close included, until the returned function is called. */
  stall(to: Side): () => void {
    const held = this.#held.get(to) ?? [];
    this.#held.set(to, held);
    return () => {
      if (!this.#held.delete(to)) return;
      for (const bytes of held) this.write(to, bytes);
      if (this.#sockets[to === 'host' ? 'provider' : 'host'].closed) this.#sockets[to].end();
    };
  }

  /** How many bytes a stall is keeping from this side. */
  heldFor(to: Side): number {
    return (this.#held.get(to) ?? []).reduce((sum, bytes) => sum + bytes.length, 0);
  }
}

/** A TCP proxy on loopback, between providers and a host on loopback. */
export class TcpProxy {
  /** The connections that have an end still open, oldest first. */
  readonly wires = new Set<Wire>();
  /** Called for each new connection, before any of its bytes pass. */
  onWire = (_wire: Wire): void => {};
  /** The host's address. Changing it affects new connections only. */
  target: string;
  readonly #server = createServer({ noDelay: true }, (provider) => {
    const host = connect({ host: '127.0.0.1', port: Number(new URL(this.target).port), noDelay: true });
    const wire: Wire = new Wire({ host, provider }, () => this.wires.delete(wire));
    this.wires.add(wire);
    this.onWire(wire);
  });

  constructor(target: string) {
    this.target = target;
  }

  /** Resolves with the address that providers should dial. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    const address = this.#server.address();
    if (!address || typeof address === 'string') throw new Error('The proxy has no port.');
    return `ws://127.0.0.1:${address.port}`;
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    for (const wire of this.wires) wire.cut();
    await closed;
  }
}
