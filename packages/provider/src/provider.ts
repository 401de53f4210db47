import {
  ConnectionError,
  describeIssues,
  type Log,
  logTo,
  providerNameSchema,
  type RefusedTool,
  randomId,
  systemClock,
  UnsendableError,
} from '#protocol';
import { buildCatalog, type Catalog } from './catalog.js';
import { Connector } from './connector.js';
import type { HostConnection } from './host-connection.js';
import type { Provider, ProviderOptions, Published } from './options.js';
import { routeTo } from './route.js';
import type { Offer, Service, Tool } from './tool.js';

type Contents = Pick<ProviderOptions, 'tools' | 'offers' | 'services'>;

/** A catalog on its way to the host. */
interface Publication {
  readonly catalog: Catalog;
  resolve(published: Published): void;
  reject(error: unknown): void;
}

class LinkedProvider implements Provider {
  readonly closed: Promise<ConnectionError>;
  name: string;
  refused: readonly RefusedTool[] = [];
  readonly #options: ProviderOptions;
  readonly #log: Log;
  readonly #connector: Connector;
  #contents: Contents;
  #published: Catalog | undefined;
  #publishing: Publication | undefined;
  #lastChange: Promise<unknown> = Promise.resolve();
  #stopped: ConnectionError | undefined;

  constructor(options: ProviderOptions) {
    const {
      name,
      token,
      instance = randomId(8),
      scheduleTimeout = systemClock.scheduleTimeout,
      now = systemClock.now,
    } = options;
    const route = routeTo(options);
    let onClosed = (_reason: ConnectionError) => {};
    this.closed = new Promise((resolve) => {
      onClosed = resolve;
    });
    this.name = name;
    this.#options = options;
    this.#contents = { tools: options.tools, offers: options.offers, services: options.services };
    this.#log = logTo(options.logger);
    this.#connector = new Connector({
      route: options.reconnect === false ? { ...route, reopens: false } : route,
      identity: { name, instance, token },
      clock: { scheduleTimeout, now },
      log: (level, message) => this.#log(level, `${this.name}: ${message}`),
      onFreshLink: (connection, knownAs) => {
        this.name = knownAs;
        this.#register(connection);
      },
      onRegistered: (catalog, refused) => this.#onRegistered(catalog, refused),
      onStopped: (reason) => {
        this.#stopped = reason;
        this.#publishing?.reject(reason);
        void this.#connector.stop(reason).then(() => onClosed(reason));
      },
    });
  }

  async start(): Promise<void> {
    try {
      await this.#change({});
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  setTools(tools: readonly Tool[]): Promise<Published> {
    return this.#change({ tools });
  }

  setOffers(offers: readonly Offer[]): Promise<Published> {
    return this.#change({ offers });
  }

  setServices(services: readonly Service[]): Promise<Published> {
    return this.#change({ services });
  }

  close(): Promise<void> {
    return this.#connector.stop(new ConnectionError('closed', 'the provider closed'));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Changes take turns, so the host sees them in the order they were made. One that fails changes nothing. */
  #change(change: Contents): Promise<Published> {
    const apply = async () => {
      const contents = { ...this.#contents, ...change };
      const { tools, offers = [], services = [] } = contents;
      const { version, hostPathAccess, affinity } = this.#options;
      const shorthand =
        tools === undefined ? [] : [{ offerId: 'default', version, hostPathAccess, affinity, tools }];
      const published = await this.#publish(await buildCatalog([...shorthand, ...offers], services));
      this.#contents = contents;
      return published;
    };
    const done = this.#lastChange.then(apply);
    this.#lastChange = done.catch(() => {});
    return done;
  }

  #publish(catalog: Catalog): Promise<Published> {
    return new Promise((resolve, reject) => {
      if (this.#stopped) throw this.#stopped;
      this.#publishing = { catalog, resolve, reject };
      const { connection } = this.#connector;
      if (connection) this.#register(connection);
      else if (!this.#published) this.#connector.connect();
    });
  }

  #register(connection: HostConnection): void {
    const publishing = this.#publishing;
    const catalog = publishing?.catalog ?? this.#published;
    if (!catalog) return;
    connection.register(catalog).catch((error) => {
      // Any other failure means that the link has ended, and the next link registers again.
      if (!(error instanceof UnsendableError)) return;
      const reason = new ConnectionError('limit_exceeded', `the tools cannot be published: ${error.message}`);
      if (!publishing) {
        void this.#connector.stop(reason);
        return;
      }
      this.#publishing = undefined;
      publishing.reject(reason);
      this.#register(connection);
    });
  }

  #onRegistered(catalog: Catalog, refused: readonly RefusedTool[]): void {
    this.#published = catalog;
    this.refused = refused;
    for (const { name, reason } of refused)
      this.#log('warn', `${this.name}: tool "${name}" was refused: ${reason}`);
    if (this.#publishing?.catalog !== catalog) return;
    this.#publishing.resolve({ refused });
    this.#publishing = undefined;
  }
}

/** Publishes tools to a host. Resolves once the host has them; rejects with a `ConnectionError` if it cannot be joined. */
export async function connectProvider(options: ProviderOptions): Promise<Provider> {
  const name = providerNameSchema.safeParse(options?.name);
  if (!name.success)
    throw new TypeError(`connectProvider needs a name: ${describeIssues(name.error.issues)}`);
  const provider = new LinkedProvider(options);
  await provider.start();
  return provider;
}
