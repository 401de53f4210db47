import type { InvocationBroker } from 'capbroker/broker';
import {
  type Channel,
  ConnectionError,
  describeIssues,
  Handshake,
  type Hello,
  helloSchema,
  messageOf,
  onAbort,
  PROTOCOL_VERSION,
  providerNameSchema,
  type RawFrame,
  type Welcome,
} from '#protocol';
import { Connection, type Entrant } from './connection.js';
import type { Directory } from './directory.js';
import { type Identity, Names } from './names.js';
import { Reclaimer } from './reclaimer.js';
import type { Runtime } from './runtime.js';

/** How the channels of one source are let in. */
interface Door {
  /** Undefined turns the provider away. */
  identify(hello: Hello): Entrant | undefined | Promise<Entrant | undefined>;
  /** Whether a provider that loses this channel could come back on another. */
  readonly resumable: boolean;
  readonly patience: 'handshakeMs' | 'startupMs';
  /** Refuses the handshakes under way when it aborts. */
  readonly signal?: AbortSignal;
}

const NEEDED_TO_REATTACH = ['not_begun', 'reconcile'];

function readHello(frame: RawFrame): Hello {
  if (frame.kind !== 'link.hello')
    throw new ConnectionError('protocol_violation', 'the first frame must be link.hello');
  if (frame.version !== PROTOCOL_VERSION) {
    const asked = typeof frame.version === 'number' ? `version ${frame.version}` : 'an unknown version';
    throw new ConnectionError(
      'unsupported_version',
      `this host speaks protocol version ${PROTOCOL_VERSION}, not ${asked}`,
    );
  }
  const checked = helloSchema.safeParse(frame);
  if (checked.success) return checked.data;
  throw new ConnectionError(
    'protocol_violation',
    `link.hello is not valid: ${describeIssues(checked.error.issues)}`,
  );
}

export function nameTaken(name: string): ConnectionError {
  return new ConnectionError(
    'name_taken',
    `the name "${name}" belongs to another provider; choose a different one`,
  );
}

/** All of a host's connections, and the handshake by which a channel starts one or resumes one. */
export class Connections {
  readonly names = new Names();
  readonly reclaimer: Reclaimer;
  readonly #runtime: Runtime;
  readonly #broker: InvocationBroker;
  readonly #directory: Directory;
  /** Those that are not yet fully released. */
  readonly #byId = new Map<string, Connection>();
  readonly #byLinkId = new Map<string, Connection>();
  readonly #byInstance = new Map<string, Connection>();
  readonly #handshakes = new Set<Handshake>();
  #count = 0;
  #closed: ConnectionError | undefined;

  constructor(runtime: Runtime, broker: InvocationBroker, directory: Directory) {
    this.#runtime = runtime;
    this.#broker = broker;
    this.reclaimer = new Reclaimer(broker, runtime);
    this.#directory = directory;
  }

  get size(): number {
    return this.#byId.size;
  }

  get(id: string): Connection | undefined {
    return this.#byId.get(id);
  }

  all(): Connection[] {
    return [...this.#byId.values()];
  }

  /** Rejects with a `ConnectionError` after it has told the peer why and closed the channel. */
  async accept(channel: Channel, door: Door): Promise<Connection> {
    const { clock, limits, log } = this.#runtime;
    const handshake = new Handshake(channel, clock, limits, door.patience);
    const shut = () => handshake.refuse(door.signal?.reason);
    const unwatch = door.signal && onAbort(door.signal, shut);
    this.#handshakes.add(handshake);
    if (door.signal?.aborted) shut();
    if (this.#closed) handshake.refuse(this.#closed);
    let token: string | undefined;
    try {
      const hello = readHello(await handshake.greeting);
      token = hello.token;
      const identity = await Promise.race([door.identify(hello), handshake.ended]);
      if (handshake.failure) throw handshake.failure;
      if (!identity)
        throw new ConnectionError('unauthorized', 'the token was not accepted; use the one the host issued');
      return this.#resume(handshake, hello, identity) ?? this.#open(handshake, hello, identity, door);
    } catch (error) {
      // The peer is a stranger, so what the app's own code threw goes to the log alone.
      const reason =
        error instanceof ConnectionError
          ? error
          : new ConnectionError('host_error', 'the host could not check the token', { cause: error });
      // That code was given the token, and may quote it.
      const why =
        token && reason !== error ? messageOf(error).replaceAll(token, '[token]') : messageOf(error);
      log(reason.code === 'closed' ? 'debug' : 'warn', `a provider was not let in: ${why}`);
      handshake.refuse(reason);
      throw reason;
    } finally {
      unwatch?.();
      this.#handshakes.delete(handshake);
    }
  }

  async close(reason: ConnectionError): Promise<void> {
    this.#closed = reason;
    for (const handshake of this.#handshakes) handshake.refuse(reason);
    await Promise.all(this.all().map((connection) => connection.close(reason)));
  }

  #welcome(handshake: Handshake, { linkId, name, features }: Connection, resumed?: Welcome['resumed']): void {
    const limits = { ...this.#runtime.limits };
    handshake.send({
      kind: 'link.welcome',
      version: PROTOCOL_VERSION,
      linkId,
      name,
      features,
      limits,
      resumed,
    });
  }

  /** Another provider's link looks exactly like one that does not exist. */
  #resume(handshake: Handshake, { resume }: Hello, identity: Identity): Connection | undefined {
    const connection = resume && this.#byLinkId.get(resume.linkId);
    if (!connection || connection.credential !== identity.credential) return undefined;
    if (connection.name !== identity.name || connection.sessionId !== identity.sessionId) return undefined;
    if (resume.attempt <= connection.lastAttempt)
      throw new ConnectionError('stale_attempt', 'a later attempt has resumed this link');
    if (!connection.link.canResume(handshake.channel, resume.received)) {
      connection.link.close(
        new ConnectionError('connection_lost', 'its link could not be resumed from where it asked'),
      );
      return undefined;
    }
    const wasDown = !connection.link.up;
    connection.lastAttempt = resume.attempt;
    this.#welcome(handshake, connection, { received: connection.link.received });
    connection.link.attach(handshake, resume.received);
    if (wasDown && connection.link.up) connection.announceLink();
    return connection;
  }

  #open(handshake: Handshake, hello: Hello, identity: Entrant, door: Door): Connection {
    if (handshake.failure) throw handshake.failure;
    providerNameSchema.parse(identity.name);
    const disclaim = this.names.claim(identity);
    if (!disclaim) throw nameTaken(identity.name);
    const id = String(++this.#count);
    const instance = hello.instance ?? `#${id}`;
    const instanceKey = JSON.stringify([identity.name, identity.sessionId, instance]);
    const offered = [
      door.resumable && 'resume',
      handshake.channel.encoding === 'cbor' && 'compact',
      'not_begun',
      'secrets',
      'meta',
      'reconcile',
      door.resumable &&
        hello.instance &&
        NEEDED_TO_REATTACH.every((one) => hello.features.includes(one)) &&
        'reattach',
    ];
    const features = [...new Set(hello.features)].filter((feature) => offered.includes(feature));
    const connection: Connection = new Connection({
      ...identity,
      id,
      instance,
      features,
      encoding: handshake.channel.encoding,
      runtime: this.#runtime,
      broker: this.#broker,
      directory: this.#directory,
      // Not at the hello: one that was delayed in the network must not evict the link that overtook it.
      onFirstRegistration: () => {
        const rival = this.#byInstance.get(instanceKey);
        // A registration can be delayed too, so the link that was opened last wins.
        const overtaken = rival !== undefined && Number(rival.id) > Number(id);
        if (!overtaken) this.#byInstance.set(instanceKey, connection);
        const loser = overtaken ? connection : rival;
        loser?.link.close(new ConnectionError('replaced', 'the same instance connected afresh'));
      },
      onHeld: (ids) => {
        this.reclaimer.review(connection, ids);
        this.reclaimer.noteBack(connection);
      },
      onEnded: () => {
        disclaim();
        this.#byLinkId.delete(connection.linkId);
        if (this.#byInstance.get(instanceKey) === connection) this.#byInstance.delete(instanceKey);
      },
      onReleased: () => {
        this.#byId.delete(id);
        this.reclaimer.noteLost(connection, this.#byInstance.get(instanceKey));
      },
    });
    this.#byId.set(id, connection);
    this.#byLinkId.set(connection.linkId, connection);
    this.#welcome(handshake, connection);
    connection.link.attach(handshake, 0);
    return connection;
  }
}
