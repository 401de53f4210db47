import type { Channel, Limits } from '#protocol';

/** What a transport knows about the other end of a new channel. */
export interface Peer {
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly remoteAddress: string | undefined;
}

export interface ListenerHooks {
  readonly limits: Limits;
  onChannel(channel: Channel, peer: Peer): void;
  /** A connection was turned away, or the server itself had a fault. */
  onTrouble(message: string): void;
}

export interface Listener {
  readonly url: string;
  /** Stops listening. Resolves once its sockets have closed; any still open a moment later are dropped. */
  close(): Promise<void>;
}
