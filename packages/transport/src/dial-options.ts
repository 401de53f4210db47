import type { Encoding } from '#protocol';

/** Certificates for `wss:`, as PEM. Node only: a browser uses its own store. */
export interface TlsOptions {
  readonly ca?: string | string[];
  readonly cert?: string;
  readonly key?: string;
}

/** How to connect to a host's address. */
export interface DialOptions {
  /** Default: CBOR. */
  readonly encoding?: Encoding;
  readonly tls?: TlsOptions;
  /** Gives up the attempt. It has no effect on a channel that is already open. */
  readonly signal?: AbortSignal;
}
