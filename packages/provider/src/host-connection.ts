import {
  CallTable,
  type Clock,
  ConnectionError,
  describeIssues,
  type Encoding,
  type FrameOf,
  type HostFrame,
  isKnownKind,
  type Limits,
  Link,
  type Log,
  messageOf,
  type ProviderFrame,
  parseHostFrame,
  type RawFrame,
  type RefusedTool,
  ReleaseCoordinator,
  UnsendableError,
  waitAtMost,
} from '#protocol';
import { type Catalog, registerFrame } from './catalog.js';
import { Execution, type Target } from './execution.js';
import { accountOf, endingOf, NOT_HELD } from './fate.js';
import type { HeldCalls } from './held-calls.js';
import type { Uplink } from './result-sender.js';
import { isStream, toolResult } from './tool-result.js';

export interface HostConnectionOptions {
  readonly linkId: string;
  readonly encoding: Encoding;
  readonly limits: Limits;
  readonly resumable: boolean;
  readonly compact: boolean;
  readonly takesNotBegun: boolean;
  readonly masksSecrets: boolean;
  readonly takesMeta: boolean;
  /** Where its calls go when it ends. Set if the host has the feature `reattach`. */
  readonly held: HeldCalls | undefined;
  /** How long the tools that are running when the link ends have to return. */
  readonly cleanUpMs: number;
  readonly clock: Clock;
  readonly log: Log;
  onRegistered(catalog: Catalog, refused: readonly RefusedTool[]): void;
  onDown(): void;
  onEnd(reason: ConnectionError): void;
}

function findTarget(
  catalog: Catalog | undefined,
  frame: FrameOf<'call' | 'service_call'>,
): Target | undefined {
  if (frame.kind === 'client.capability.call') return catalog?.tools.get(frame.tool);
  const { methods = {} } =
    catalog?.services.find((one) => one.serviceId === frame.serviceId && one.version === frame.version) ?? {};
  if (!Object.hasOwn(methods, frame.method)) return undefined;
  const run: Target['tool']['run'] = async (input, ctx) => {
    const output = await methods[frame.method]?.(input, ctx);
    if (isStream(output)) throw new TypeError('a service returns one value; only tools stream');
    return toolResult({ structuredContent: output });
  };
  return { tool: { run } };
}

/** One link to a host, with its registrations and the calls that the host is listening to. */
export class HostConnection implements Uplink {
  readonly linkId: string;
  readonly link: Link;
  readonly limits: Limits;
  readonly encoding: Encoding;
  readonly takesNotBegun: boolean;
  readonly masksSecrets: boolean;
  readonly takesMeta: boolean;
  readonly #options: HostConnectionOptions;
  readonly #release: ReleaseCoordinator;
  readonly #catalogs = new Map<string, Catalog>();
  readonly #calls = new CallTable<Execution>();
  /** Tools that were stopped and have not yet returned. */
  readonly #stragglers = new Set<Promise<void>>();
  #registrations = 0;
  #endedBecause = '';

  constructor(options: HostConnectionOptions) {
    const { encoding, limits, clock, resumable } = options;
    this.linkId = options.linkId;
    this.limits = limits;
    this.encoding = encoding;
    this.takesNotBegun = options.takesNotBegun;
    this.masksSecrets = options.masksSecrets;
    this.takesMeta = options.takesMeta;
    this.#options = options;
    this.#release = new ReleaseCoordinator(
      {
        // The link has ended, so no call can arrive.
        stopCalls: () => {},
        withdrawForms: () =>
          this.#letGo(this.#calls.all(), `The link to the host ended: ${this.#endedBecause}`),
        settleCalls: () =>
          this.#stragglers.size > 0 &&
          waitAtMost(clock, Promise.all(this.#stragglers), options.cleanUpMs, 'withdrawal'),
        dropRegistrations: () => this.#catalogs.clear(),
      },
      (error) => options.log('error', `releasing the link failed: ${messageOf(error)}`),
    );
    this.link = new Link({
      encoding,
      limits,
      clock,
      resumable,
      compact: options.compact,
      onFrame: (frame) => this.#receive(frame),
      onDown: options.onDown,
      onEnd: (reason) => {
        this.#endedBecause = reason.message;
        void this.#release.release();
        options.onEnd(reason);
      },
    });
  }

  /** Resolves once the link has ended and its tools have returned, or have had `cleanUpMs` to. */
  get released(): Promise<void> {
    return this.#release.released;
  }

  /** Tells the host of calls that are held. On a fresh link this must come before the first registration. */
  announce(calls: readonly Execution[]): void {
    for (const { invocationId, isDurable } of calls)
      this.#tell({ kind: 'client.capability.held', invocationId, durable: isDurable || undefined });
  }

  /** Publishes a catalog in place of the last. The old one is kept for its calls until the host releases it. */
  async register(catalog: Catalog): Promise<void> {
    const registrationId = String(++this.#registrations);
    this.#catalogs.set(registrationId, catalog);
    const send = (withMeta: boolean) =>
      this.link.send(registerFrame(catalog, registrationId, this.limits, withMeta));
    try {
      await send(this.takesMeta).catch(async (error) => {
        if (!(error instanceof UnsendableError)) throw error;
        await send(false);
        this.#options.log('warn', `the meta of the tools is left out: ${error.message}`);
      });
    } catch (error) {
      this.#catalogs.delete(registrationId);
      throw error;
    }
  }

  #receive(raw: RawFrame): void {
    const checked = parseHostFrame(raw);
    if (checked.success) {
      this.#route(checked.data);
    } else if (isKnownKind(raw.kind)) {
      const problem = `the host's ${raw.kind} is not valid: ${describeIssues(checked.error.issues)}`;
      this.link.close(new ConnectionError('protocol_violation', problem));
    }
  }

  #route(frame: HostFrame): void {
    switch (frame.kind) {
      case 'client.capability.call':
      case 'client.capability.service_call':
        this.#startCall(frame);
        break;
      case 'client.capability.admitted':
        this.#calls.get(frame.invocationId)?.admit();
        break;
      case 'client.capability.interaction_result':
        this.#calls.get(frame.invocationId)?.answer(frame.interactionId, frame.result);
        break;
      case 'client.capability.credit':
        this.#calls.get(frame.invocationId)?.addCredit(frame.chunks);
        break;
      case 'client.capability.cancel':
        this.#calls.get(frame.invocationId)?.stop('The host cancelled the call.');
        break;
      case 'client.capability.release':
        this.#drop(frame.invocationId, 'The host ended the call.');
        break;
      case 'client.capability.park': {
        const call = this.#calls.get(frame.invocationId);
        if (!call) break;
        this.#letGo([call], 'The host stopped.');
        this.announce([call]);
        break;
      }
      case 'client.capability.reattach': {
        const call = this.#takeUp(frame.invocationId);
        if (call) call.reattach(this, frame.interactionId);
        else this.#tell(endingOf(frame.invocationId, NOT_HELD, false));
        break;
      }
      case 'client.capability.inquire': {
        const call = this.#calls.get(frame.invocationId) ?? this.#takeUp(frame.invocationId);
        if (call) call.inquire(this);
        else this.#tell(accountOf(frame.invocationId, NOT_HELD));
        break;
      }
      case 'client.capability.registered': {
        const catalog = this.#catalogs.get(frame.registrationId);
        if (catalog) this.#options.onRegistered(catalog, frame.refused);
        break;
      }
      case 'client.capability.registration_release':
        this.#catalogs.delete(frame.registrationId);
        break;
    }
  }

  #startCall(frame: FrameOf<'call' | 'service_call'>): void {
    const { invocationId } = frame;
    if (this.#calls.has(invocationId)) return;
    const target = findTarget(this.#catalogs.get(frame.registrationId), frame);
    if (!target) {
      const message = `the provider has no such ${frame.kind === 'client.capability.call' ? 'tool' : 'method'}`;
      this.#tell({ kind: 'client.capability.rejected', invocationId, code: 'unknown_tool', message });
      return;
    }
    const execution = new Execution(frame, target, this);
    this.#calls.set(invocationId, execution);
    execution.start();
  }

  #tell(frame: ProviderFrame): void {
    this.link.send(frame).catch(() => {});
  }

  #takeUp(invocationId: string): Execution | undefined {
    const call = this.#options.held?.take(invocationId);
    if (call) this.#calls.set(invocationId, call);
    return call;
  }

  /** The host no longer listens to these. They are held for the next, if that may ask. */
  #letGo(calls: readonly Execution[], why: string): void {
    const { held } = this.#options;
    const isHeld = held?.isClosed === false;
    if (isHeld) held.add(calls, this.limits, why);
    for (const call of calls) {
      this.#calls.delete(call.invocationId);
      if (!isHeld || !call.isDurable) this.#stop(call, why);
    }
  }

  #drop(invocationId: string, why: string): void {
    const call = this.#calls.get(invocationId) ?? this.#options.held?.take(invocationId);
    this.#calls.delete(invocationId);
    if (call) this.#stop(call, why);
  }

  #stop(call: Execution, why: string): void {
    call.stop(why);
    const { running } = call;
    if (!running) return;
    this.#stragglers.add(running);
    void running.then(() => this.#stragglers.delete(running));
  }
}
