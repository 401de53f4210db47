import { decodeMessage, type RawFrame } from '#protocol';
import type { Side } from '../simulated-link.js';
import type { SocketWatch } from './socket-watch.js';
import { describeFrame } from './trace.js';
import type { ProviderName } from './transcript.js';
import type { World } from './world.js';

/** What has been seen of one link, across its sockets. */
interface LinkRecord {
  /** The number of the latest frame that the host has written. */
  written: number;
  /** The provider's latest attempt at resuming that the host has honoured. */
  attempt: number;
  /** Registrations that the host has confirmed and not released, oldest first. */
  readonly registrations: unknown[];
  /** The calls that it has claimed before its first registration. Undefined from then on. */
  claims: unknown[] | undefined;
  /** Claims that came behind its first registration, before its hello had an answer. */
  readonly lateClaims: unknown[];
  /** Other providers' calls that it has claimed. It may be told to drop them, and nothing else. */
  readonly falseClaims: Set<unknown>;
}

/** Reads everything that passes between the host and one provider, and tells each call of its own frames. */
export class Wiretap {
  readonly #world: World;
  readonly #provider: ProviderName;
  readonly #links = new Map<unknown, LinkRecord>();
  readonly #decoded = new Map<Uint8Array, readonly RawFrame[]>();
  #registered: LinkRecord | undefined;
  /** The link of the latest socket to have brought the host a `register`. */
  #registering: (() => LinkRecord | undefined) | undefined;

  constructor(world: World, provider: ProviderName) {
    this.#world = world;
    this.#provider = provider;
  }

  /** Replaced registrations of the current link that the host has not released. */
  get unreleased(): number {
    return (this.#registered?.registrations.length ?? 1) - 1;
  }

  /** The host has taken a fresh link's first registration, and with it its claims. */
  linkBegan(abandonTheRest: () => void): void {
    const link = this.#registering?.();
    if (!link) return;
    const { claims = [] } = link;
    link.claims = undefined;
    for (const id of claims) this.#claimed(link, id);
    abandonTheRest();
    for (const id of link.lateClaims) this.#claimed(link, id);
  }

  linkEnded(): void {
    this.#registered = undefined;
  }

  /** The hooks for one new socket. `unreleased` is kept up with the calls that reach its provider. */
  socket(
    watch: SocketWatch,
    unreleased: Set<number>,
  ): {
    onWrite(from: Side, message: Uint8Array): void;
    onDeliver(to: Side, message: Uint8Array): void;
  } {
    let link: LinkRecord | undefined;
    let number = 0;
    /** Claims that were sent before the hello had an answer. Only the rogue does so, and it registers first. */
    const early: unknown[] = [];
    let features: unknown[] = [];
    return {
      onWrite: (from, message) => {
        for (const frame of this.#read(message)) {
          watch.written(from, frame);
          if (from !== 'host') continue;
          if (frame.kind === 'link.welcome') {
            link = this.#links.get(frame.linkId) ?? {
              written: 0,
              attempt: -1,
              registrations: [],
              claims: [],
              lateClaims: [],
              falseClaims: new Set(),
            };
            this.#links.set(frame.linkId, link);
            features = Array.isArray(frame.features) ? frame.features : [];
            if (features.includes('reattach')) link.lateClaims.push(...early);
            const resume = frame.resumed ? watch.resume : undefined;
            if (resume) this.#resumed(link, resume.attempt);
            number = resume?.received ?? 0;
          } else if (link && !frame.kind.startsWith('link.') && ++number > link.written) {
            link.written = number;
            this.#sent(link, frame);
          }
        }
      },
      onDeliver: (to, message) => {
        for (const frame of this.#read(message)) {
          watch.arrived(to, frame);
          const call = this.#world.callsById.get(frame.invocationId)?.step.call ?? 0;
          if (frame.kind === 'client.capability.call') unreleased.add(call);
          if (frame.kind === 'client.capability.release') unreleased.delete(call);
          const isClaim = frame.kind === 'client.capability.held';
          this.#arrived(
            to,
            frame,
            isClaim || (frame.kind === 'client.capability.not_begun' && !features.includes('not_begun')),
          );
          if (isClaim && !link) early.push(frame.invocationId);
          if (isClaim && link && features.includes('reattach')) this.#claimed(link, frame.invocationId);
          if (frame.kind === 'client.capability.register') this.#registering = () => link;
        }
      },
    };
  }

  #read(message: Uint8Array): readonly RawFrame[] {
    let frames = this.#decoded.get(message);
    try {
      frames ??= decodeMessage(this.#world.setup.encoding, message, this.#world.limits.maxDepth);
    } catch {
      frames = [{ kind: 'link.garbage' }];
    }
    this.#decoded.set(message, frames);
    return frames;
  }

  #claimed(link: LinkRecord, invocationId: unknown): void {
    const call = this.#world.callsById.get(invocationId);
    if (link.claims) link.claims.push(invocationId);
    else if (call?.step.provider === this.#provider) call.held();
    else link.falseClaims.add(invocationId);
  }

  #resumed(link: LinkRecord, attempt: number): void {
    if (attempt <= link.attempt)
      this.#world.flag(
        'resume',
        `attempt ${attempt} took over a link that attempt ${link.attempt} had resumed`,
      );
    link.attempt = attempt;
  }

  #sent(link: LinkRecord, frame: RawFrame): void {
    const world = this.#world;
    if (frame.kind === 'client.capability.registered') {
      link.registrations.push(frame.registrationId);
      this.#registered = link;
    } else if (frame.kind === 'client.capability.registration_release') {
      this.#released(link, frame.registrationId);
    } else {
      const call = world.callsById.get(frame.invocationId);
      if (call?.step.provider === this.#provider) call.sent(frame);
      else if (frame.kind !== 'client.capability.release' || !link.falseClaims.has(frame.invocationId))
        world.flag(
          'frames',
          `provider ${this.#provider} was sent ${frame.kind} for a call that is not its own`,
        );
    }
  }

  #released({ registrations }: LinkRecord, registrationId: unknown): void {
    const at = registrations.indexOf(registrationId);
    const isNeeded = [...this.#world.calls.values()].some(({ step, model, registrationId: used }) => {
      const isLive = model.owedFrames.length > 0 || (model.stage !== 'over' && model.stage !== 'draining');
      return step.provider === this.#provider && used === registrationId && model.connected && isLive;
    });
    if (isNeeded || at < 0 || at === registrations.length - 1) {
      this.#world.flag(
        'registrations',
        `registration ${registrationId} was released twice, or while it was in use`,
      );
    }
    registrations.splice(at, 1);
  }

  #arrived(to: Side, frame: RawFrame, isSkipped: boolean): void {
    const provider = this.#provider;
    const call = this.#world.callsById.get(frame.invocationId);
    const [from, target] = to === 'host' ? [provider, to] : ['host', provider];
    this.#world.trace?.push({ from, to: target, text: describeFrame(frame, call?.step.call) });
    if (isSkipped || call?.step.provider !== provider) return;
    if (to === 'host') call.tell({ type: 'frame', frame });
    else if (frame.kind === 'client.capability.admitted' || frame.admitted) call.admissionArrived = true;
    else if (frame.kind === 'client.capability.cancel' || frame.kind === 'client.capability.inquire')
      call.cancelArrived = true;
  }
}
