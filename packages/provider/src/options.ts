import type {
  Affinity,
  Channel,
  ConnectionError,
  Encoding,
  HostPathAccess,
  Logger,
  PortLike,
  RefusedTool,
  ScheduleTimeout,
} from '#protocol';
import type { TlsOptions } from '#transport';
import type { Offer, Service, Tool } from './tool.js';

/** Where the host is. With no way given, it is the process that started this one with `host.spawn`. */
export interface HostAddress {
  /** The address that `host.listen` returned. */
  url?: string;
  token?: string;
  tls?: TlsOptions;
  /** Default: CBOR. */
  encoding?: Encoding;
  /** One end of a `MessageChannel`. The host passes the other to `host.accept`. Or a worker's `parentPort`. */
  port?: PortLike;
  /** A host in this same process. */
  host?: { accept(channel: Channel): Promise<unknown> };
  /** A transport of your own, good for one connection. */
  channel?: Channel;
  /** A transport of your own that can reconnect. It is called for each attempt. */
  dial?: (signal: AbortSignal) => Channel | Promise<Channel>;
}

/** What a provider publishes, and to which host. */
export interface ProviderOptions extends HostAddress {
  name: string;
  /**
   * Names this process among the instances of one provider. If it stays the same across restarts, the host
   * settles the old process's calls as soon as the new one registers, rather than after `resumeGraceMs`.
   */
  instance?: string;
  /** Shorthand for one offer, with the three settings below. */
  tools?: readonly Tool[];
  version?: string;
  hostPathAccess?: HostPathAccess;
  affinity?: Affinity;
  offers?: readonly Offer[];
  services?: readonly Service[];
  /** Whether to dial again after a lost connection, for as long as it takes. Default: true. */
  reconnect?: boolean;
  logger?: Logger;
  scheduleTimeout?: ScheduleTimeout;
  now?: () => number;
}

/** What the host made of a provider's tools. */
export interface Published {
  /** The tools that were not published, each with its reason. The others work. */
  readonly refused: readonly RefusedTool[];
}

/** A connected provider. Calls in flight keep the tools they started with, whatever is set later. */
export interface Provider extends Published, AsyncDisposable {
  /** The name the host knows it by. */
  readonly name: string;
  /** Resolves, with the reason, once the provider has stopped for good. */
  readonly closed: Promise<ConnectionError>;
  /** Replaces `tools`. Resolves when the host has them, which waits out a lost connection. */
  setTools(tools: readonly Tool[]): Promise<Published>;
  /** Replaces `offers`; any that is left out is withdrawn. */
  setOffers(offers: readonly Offer[]): Promise<Published>;
  setServices(services: readonly Service[]): Promise<Published>;
  /** Aborts running tools and leaves. Their callers get `outcome_unknown`. */
  close(): Promise<void>;
}
