import {
  backoffMs,
  type CancelTimer,
  type Clock,
  ConnectionError,
  defaultLimits,
  describeLimit,
  Handshake,
  type Hello,
  type Log,
  messageOf,
  PROTOCOL_VERSION,
  schedulePeerTimeout,
  waitAtMost,
} from '#protocol';
import { readWelcome } from './greeting.js';
import { HeldCalls } from './held-calls.js';
import { HostConnection, type HostConnectionOptions } from './host-connection.js';
import type { HostChannel, Route } from './route.js';

interface ConnectorOptions {
  readonly route: Route;
  readonly identity: Pick<Hello, 'name' | 'instance' | 'token'>;
  readonly clock: Clock;
  readonly log: Log;
  /** A new link is up, and the host knows nothing of this provider's tools. */
  onFreshLink(connection: HostConnection, name: string): void;
  onRegistered: HostConnectionOptions['onRegistered'];
  /** No further attempt will be made. */
  onStopped(reason: ConnectionError): void;
}

/** Trying again would only be refused again. */
const FINAL = new Set([
  'unauthorized',
  'forbidden',
  'unsupported_version',
  'name_taken',
  'replaced',
  'bad_address',
]);
const FIRST_RETRY_MS = 20;
const SLOWEST_RETRY_MS = 2_000;

/** An app's own `dial` may ignore its signal, and waiting on it would put an end to reconnecting. */
function openUnlessAborted(route: Route, signal: AbortSignal): Promise<HostChannel> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    Promise.resolve(route.open(signal))
      .then((channel) => (signal.aborted ? channel.destroy() : resolve(channel)))
      .catch(reject);
  });
}

/** Keeps a provider linked to its host: resumes the link when it can, and starts a fresh one when it cannot. */
export class Connector {
  readonly #options: ConnectorOptions;
  readonly #releasing = new Set<Promise<unknown>>();
  readonly #held: HeldCalls;
  #connection: HostConnection | undefined;
  #attempt: AbortController | undefined;
  #cancelRetry: CancelTimer | undefined;
  #limits = defaultLimits;
  #attempts = 0;
  #failures = 0;
  #established = false;
  #stopped = false;

  constructor(options: ConnectorOptions) {
    this.#options = options;
    this.#held = new HeldCalls(options.clock);
  }

  /** The current link, whether or not it has a channel at this moment. */
  get connection(): HostConnection | undefined {
    return this.#connection;
  }

  connect(): void {
    const attempt = new AbortController();
    this.#cancelRetry = undefined;
    this.#attempt = attempt;
    this.#try(attempt).catch((error) => {
      if (this.#attempt === attempt) this.#attempt = undefined;
      this.#retryAfter(
        error instanceof ConnectionError
          ? error
          : new ConnectionError('unreachable', messageOf(error), { cause: error }),
      );
    });
  }

  /** Resolves once every link this provider had is released. */
  async stop(reason: ConnectionError): Promise<void> {
    if (!this.#stopped) {
      this.#stopped = true;
      this.#cancelRetry?.();
      this.#attempt?.abort(reason);
      const running = this.#held.close(`The provider stopped: ${reason.message}`);
      if (running.length > 0)
        this.#releasing.add(
          waitAtMost(this.#options.clock, Promise.all(running), this.#limits.withdrawalMs, 'withdrawal'),
        );
      this.#connection?.link.close(reason);
      this.#options.onStopped(reason);
    }
    await Promise.all(this.#releasing);
  }

  #retryAfter(reason: ConnectionError): void {
    const { route, clock, log } = this.#options;
    if (this.#stopped) return;
    // Until it has worked once, a failure is more likely a mistake than an outage, and the caller should hear of it.
    if (!this.#established || !route.reopens || FINAL.has(reason.code)) {
      if (this.#established) log(reason.code === 'closed' ? 'info' : 'error', `stopped: ${reason.message}`);
      void this.stop(reason);
    } else if (!this.#attempt && !this.#cancelRetry) {
      log(this.#failures === 0 ? 'warn' : 'debug', `reconnecting: ${reason.message}`);
      const wait = backoffMs(this.#failures++, FIRST_RETRY_MS, SLOWEST_RETRY_MS, Math.random());
      this.#cancelRetry = clock.scheduleTimeout(() => this.connect(), wait, { purpose: 'reconnect' });
    }
  }

  #open(attempt: AbortController): Promise<HostChannel> {
    const { route, clock } = this.#options;
    const late = `the host did not answer within ${describeLimit(this.#limits, 'handshakeMs')}`;
    const expire = () => attempt.abort(new ConnectionError('handshake_timeout', late));
    const cancelTimer = schedulePeerTimeout(clock, expire, this.#limits.handshakeMs, 'handshake');
    attempt.signal.addEventListener('abort', cancelTimer);
    return openUnlessAborted(route, attempt.signal).finally(cancelTimer);
  }

  async #try(attempt: AbortController): Promise<void> {
    const { identity, route, clock } = this.#options;
    const channel = await this.#open(attempt);
    if (attempt.signal.aborted) {
      channel.destroy();
      throw attempt.signal.reason;
    }
    // A host that handed us the channel itself may be busy starting others, so it gets longer.
    const patience = route.reopens ? 'handshakeMs' : 'startupMs';
    const handshake = new Handshake(channel, clock, this.#limits, patience);
    const old = this.#connection;
    const giveUp = () => handshake.refuse(attempt.signal.reason);
    handshake.send({
      kind: 'link.hello',
      version: PROTOCOL_VERSION,
      ...identity,
      features: [
        ...(route.reopens ? ['resume', 'reattach'] : []),
        'compact',
        'not_begun',
        'secrets',
        'meta',
        'reconcile',
      ],
      resume: old && { linkId: old.linkId, received: old.link.received, attempt: ++this.#attempts },
    });
    attempt.signal.addEventListener('abort', giveUp);
    if (attempt.signal.aborted) giveUp();
    try {
      const { welcome, limits } = readWelcome(await handshake.greeting);
      if (handshake.failure) throw handshake.failure;
      const { resumed, linkId } = welcome;
      if (resumed && !old?.link.canResume(handshake.channel, resumed.received)) {
        old?.link.close(
          new ConnectionError('connection_lost', 'the host and this provider disagree on what was sent'),
        );
        throw new ConnectionError('connection_lost', 'the link ended while it was being resumed');
      }
      if (!resumed)
        old?.link.close(new ConnectionError('connection_lost', 'the host no longer knows this link'));
      this.#attempt = undefined;
      this.#limits = limits;
      if (resumed) {
        this.#failures = 0;
        old?.link.attach(handshake, resumed.received);
      } else {
        const resumable = welcome.features.includes('resume');
        const held = welcome.features.includes('reattach') ? this.#held : undefined;
        if (!held) this.#held.dropAll('The host cannot take calls up again.');
        const connection = this.#createConnection({
          held,
          linkId,
          limits,
          resumable,
          cleanUpMs: Math.max(limits.withdrawalMs, channel.stopMs ?? 0),
          compact: handshake.channel.encoding === 'cbor' && welcome.features.includes('compact'),
          takesNotBegun: welcome.features.includes('not_begun'),
          masksSecrets: welcome.features.includes('secrets'),
          takesMeta: welcome.features.includes('meta'),
          encoding: handshake.channel.encoding,
        });
        connection.announce(this.#held.all());
        this.#options.onFreshLink(connection, welcome.name);
        connection.link.attach(handshake, 0);
      }
    } catch (error) {
      if (error instanceof ConnectionError) handshake.refuse(error);
      throw error;
    }
  }

  #createConnection(
    terms: Pick<
      HostConnectionOptions,
      | 'linkId'
      | 'limits'
      | 'resumable'
      | 'cleanUpMs'
      | 'compact'
      | 'takesNotBegun'
      | 'masksSecrets'
      | 'takesMeta'
      | 'held'
      | 'encoding'
    >,
  ): HostConnection {
    const { clock, log, onRegistered } = this.#options;
    const connection = new HostConnection({
      ...terms,
      clock,
      log,
      onRegistered: (catalog, refused) => {
        this.#established = true;
        this.#failures = 0;
        onRegistered(catalog, refused);
      },
      onDown: () =>
        this.#retryAfter(new ConnectionError('connection_lost', 'the connection to the host was lost')),
      onEnd: (reason) => {
        const { released } = connection;
        this.#connection = undefined;
        this.#releasing.add(released);
        void released.then(() => this.#releasing.delete(released));
        this.#retryAfter(reason);
      },
    });
    this.#connection = connection;
    return connection;
  }
}
