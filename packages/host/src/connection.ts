import type { FrameSender, InvocationBroker } from 'capbroker/broker';
import {
  ConnectionError,
  check,
  describeIssues,
  type Encoding,
  type HostFrame,
  idSchema,
  Link,
  messageOf,
  type RawFrame,
  ReleaseCoordinator,
  randomId,
  registerFrameSchema,
  UnsendableError,
} from '#protocol';
import type { Directory } from './directory.js';
import type { Instance } from './instance.js';
import type { Identity } from './names.js';
import { digestOfJson } from './permissions/digest.js';
import { providerIdOf } from './provenance.js';
import { Registration } from './registration.js';
import type { Runtime } from './runtime.js';
import type { Ward } from './supervision/ward.js';
import type { ProviderInfo } from './types.js';

/** Who a provider is, and who is told of its comings and goings if the host keeps it running. */
export interface Entrant extends Identity {
  readonly ward?: Ward;
}

interface ConnectionOptions extends Entrant {
  readonly id: string;
  readonly instance: string;
  readonly encoding: Encoding;
  /** What both ends agreed to in the handshake. */
  readonly features: string[];
  readonly runtime: Runtime;
  readonly broker: InvocationBroker;
  readonly directory: Directory;
  /** Called before its first tools are listed. */
  onFirstRegistration(): void;
  /** It has registered, and these are among `held`. */
  onHeld(invocationIds: readonly string[]): void;
  /** Its link has ended, and it will take no more calls. */
  onEnded(): void;
  /** Nothing of it is left. */
  onReleased(): void;
}

/** Replies that may wait for room on the link. A provider that gets further ahead is not reading. */
const MOST_UNSENT_REPLIES = 64;

/** One provider instance's link, with its registrations. It lasts across sockets, until it is released. */
export class Connection implements Instance, FrameSender {
  readonly id: string;
  /** Secret: whoever has it and the credential can resume the link. */
  readonly linkId = randomId(16);
  readonly name: string;
  readonly credential: string;
  readonly providerId: string;
  readonly holder: string | undefined;
  /** The calls that it holds and that nobody has yet claimed, each with whether it is durable. */
  readonly held = new Map<string, boolean>();
  /** The calls that it has been told to hold, and has yet to say that it does. */
  readonly parking = new Set<string>();
  readonly sessionId: string | undefined;
  readonly instance: string;
  readonly features: string[];
  readonly link: Link;
  readonly ward: Ward | undefined;
  /** Resolves at its first registration, or with the reason if it ends before one. */
  readonly ready: Promise<ConnectionError | undefined>;
  /** The highest attempt at resuming that has been honoured. */
  lastAttempt = -1;
  readonly #options: ConnectionOptions;
  readonly #release: ReleaseCoordinator;
  readonly #replaced = new Map<string, Registration>();
  #current: Registration | undefined;
  #ended: ConnectionError | undefined;
  #unsentReplies = 0;
  #onReady = (_failure?: ConnectionError) => {};

  constructor(options: ConnectionOptions) {
    const { encoding, features, runtime } = options;
    this.id = options.id;
    this.name = options.name;
    this.credential = options.credential;
    this.providerId = providerIdOf(options.provenance);
    this.holder = features.includes('reattach')
      ? digestOfJson([options.credential, options.name, options.sessionId, options.instance])
      : undefined;
    this.sessionId = options.sessionId;
    this.instance = options.instance;
    this.features = features;
    this.ward = options.ward;
    this.#options = options;
    this.ready = new Promise((resolve) => {
      this.#onReady = resolve;
    });
    this.#release = this.#planRelease();
    this.link = new Link({
      encoding,
      resumable: features.includes('resume'),
      compact: features.includes('compact'),
      limits: runtime.limits,
      clock: runtime.clock,
      budget: runtime.held,
      onFrame: (frame) => this.#receive(frame),
      onDown: () => this.announceLink(),
      onEnd: (reason) => {
        this.#ended = reason;
        void this.#release.release();
      },
    });
  }

  get ended(): ConnectionError | undefined {
    return this.#ended;
  }

  get released(): Promise<void> {
    return this.#release.released;
  }

  /** Undefined until it has registered: before that the app has not heard of it. */
  get info(): ProviderInfo | undefined {
    if (!this.#current) return undefined;
    const { name, instance, sessionId } = this;
    const tools = this.#current.isOut ? [] : [...this.#current.tools.keys()];
    return {
      name,
      instance,
      sessionId,
      link: this.link.up && !this.#current.isWithdrawn ? 'up' : 'down',
      tools,
      refused: [...this.#current.refused],
    };
  }

  /** Undefined until it has registered, and once it has been released. */
  get registration(): Registration | undefined {
    return this.#current;
  }

  send(frame: HostFrame): Promise<void> {
    if (frame.kind === 'client.capability.park') this.parking.add(frame.invocationId);
    return this.link.send(frame, frame.kind === 'client.capability.release' ? 'lazy' : 'prompt');
  }

  close(reason: ConnectionError): Promise<void> {
    this.link.close(reason);
    return this.released;
  }

  announceLink(): void {
    const { log, events } = this.#options.runtime;
    const provider = this.info;
    if (!provider) return;
    log('info', `${this.name}: the link is ${provider.link}`);
    events.emit('provider_link_changed', { provider });
  }

  withdraw(): void {
    if (!this.#current || this.#current.isOut) return;
    for (const registration of [this.#current, ...this.#replaced.values()]) registration.isWithdrawn = true;
    this.#options.directory.remove(this.#current);
    this.#emit('tools_changed');
  }

  releaseIfUnused(registrationId: string): void {
    const registration = this.#replaced.get(registrationId);
    if (!registration || registration.pins > 0 || this.#options.broker.holdsRegistration(registration.ref))
      return;
    this.#replaced.delete(registrationId);
    this.link.send({ kind: 'client.capability.registration_release', registrationId }).catch(() => {});
  }

  #receive(frame: RawFrame): void {
    // The frame of a feature that was not agreed is skipped, as one of an unknown kind is.
    if (frame.kind === 'client.capability.not_begun' && !this.features.includes('not_begun')) return;
    if (frame.kind === 'client.capability.register') this.#register(frame);
    else if (frame.kind === 'client.capability.held') this.#noteHeld(frame);
    // What crossed a `park` is not for the call that has since taken its id.
    else if (typeof frame.invocationId !== 'string' || !this.parking.has(frame.invocationId))
      this.#options.broker.accept(this.id, frame);
  }

  /** A provider may have lost several links in a row, each with a full load of calls. */
  #noteHeld({ invocationId, durable }: RawFrame): void {
    const id = idSchema.safeParse(invocationId).data;
    if (!id || !this.holder || this.held.size >= 4 * this.#options.runtime.limits.maxCallsPerConnection)
      return;
    this.parking.delete(id);
    this.held.set(id, durable === true);
    if (this.#current) this.#options.onHeld([id]);
  }

  #register(raw: RawFrame): void {
    const { runtime, directory, onFirstRegistration } = this.#options;
    const refuse = (problem: string) => this.link.close(new ConnectionError('protocol_violation', problem));
    const checked = check(registerFrameSchema, raw);
    if (!checked.success) {
      refuse(`its registration is not valid: ${describeIssues(checked.error.issues)}`);
      return;
    }
    const { registrationId } = checked.data;
    const previous = this.#current;
    if (previous?.ref.registrationId === registrationId || this.#replaced.has(registrationId)) {
      refuse('it used a registrationId twice');
      return;
    }
    if (!previous) onFirstRegistration();
    if (this.#ended) return;

    const registration = new Registration(this, checked.data, runtime.limits);
    if (previous) {
      directory.remove(previous);
      this.#replaced.set(previous.ref.registrationId, previous);
    }
    this.#current = registration;
    // One that has been retired only finishes its calls.
    if (this.ward?.state === 'closed') registration.isWithdrawn = true;
    else directory.add(registration);
    void this.#confirm(registration);
    if (!previous) this.#options.onHeld([...this.held.keys()]);
    if (previous) this.releaseIfUnused(previous.ref.registrationId);
    for (const { name, reason } of registration.refused)
      runtime.log('warn', `${this.name}: tool "${name}" was refused: ${reason}`);
    this.#onReady();
    this.ward?.up(registration);
    if (!previous) this.#emit('provider_connected');
    if (!this.#ended) this.#emit('tools_changed');
  }

  async #confirm({ ref: { registrationId }, refused }: Registration): Promise<void> {
    if (this.link.congested && this.#unsentReplies >= MOST_UNSENT_REPLIES) {
      this.link.close(
        new ConnectionError('limit_exceeded', 'it keeps registering and does not read the replies'),
      );
    }
    this.#unsentReplies++;
    // With a small maxMessageBytes a long list of refusals may not fit, and the reply matters more than the list.
    for (let count = refused.length; ; count >>= 1) {
      const frame = {
        kind: 'client.capability.registered',
        registrationId,
        refused: refused.slice(0, count),
      };
      const error = await this.link.send(frame).catch((thrown: unknown) => thrown);
      if (!(error instanceof UnsendableError) || count === 0) break;
    }
    this.#unsentReplies--;
  }

  #emit(event: 'provider_connected' | 'tools_changed'): void {
    const provider = this.info;
    if (provider) this.#options.runtime.events.emit(event, { provider });
  }

  #planRelease(): ReleaseCoordinator {
    const { runtime, broker, directory, onEnded, onReleased } = this.#options;
    const why = () => `provider ${this.name} is gone: ${this.#ended?.message}`;
    let withdrawn: Promise<void> | undefined;
    return new ReleaseCoordinator(
      {
        stopCalls: () => {
          if (this.#current) directory.remove(this.#current);
          onEnded();
          this.#onReady(this.#ended);
          runtime.log(this.#ended?.code === 'closed' ? 'info' : 'warn', why());
          // A provider that closes itself means to stay away.
          if (this.#current && this.#ended)
            this.ward?.down(this.#ended.message, { forGood: this.#ended.code === 'closed' });
        },
        withdrawForms: () => {
          withdrawn = broker.releaseConnection(this.id, why());
          this.#emit('tools_changed');
        },
        // Each call settles as soon as its own form has closed, and waits for no other's.
        settleCalls: () => withdrawn,
        dropRegistrations: () => {
          const provider = this.info;
          this.#replaced.clear();
          this.#current = undefined;
          onReleased();
          if (provider)
            runtime.events.emit('provider_disconnected', { provider, reason: this.#ended?.message ?? '' });
        },
      },
      (error) => runtime.log('error', `${this.name}: releasing the connection failed: ${messageOf(error)}`),
    );
  }
}
