import type { Directory } from '../directory.js';
import type { Gate } from '../gate.js';
import type { Standing } from '../instance.js';
import type { Registration } from '../registration.js';
import type { ProviderHealth, Scope } from '../types.js';

export interface WardTerms extends Scope {
  readonly name: string;
  readonly restart?: boolean;
  readonly gate?: Gate;
  readonly timeoutMs?: number;
}

/** What a ward needs of the host around it. */
export interface WardSurroundings {
  /** Lists the tools of providers that are down, so that a call can tell one of those from a tool that never was. */
  readonly absent: Readonly<Record<'restarting' | 'failed', Directory>>;
  onChange(ward: Ward): void;
}

/** How one provider that the host starts or dials is doing. It lasts across that provider's lives. */
export class Ward implements Standing {
  readonly name: string;
  readonly sessionId: string | undefined;
  readonly gate: Gate | undefined;
  readonly timeoutMs: number | undefined;
  state: Standing['state'] = 'starting';
  reason: string | undefined;
  /** Resolves when its last life has gone, and its name is free. Unset until it has started. */
  ended: Promise<void> | undefined;
  #restarts: boolean;
  #registration: Registration | undefined;

  constructor(
    { name, sessionId, restart = true, gate, timeoutMs }: WardTerms,
    private readonly around: WardSurroundings,
  ) {
    this.name = name;
    this.sessionId = sessionId;
    this.gate = gate;
    this.timeoutMs = timeoutMs;
    this.#restarts = restart;
  }

  /** Undefined once it has been closed. */
  get health(): ProviderHealth | undefined {
    const { name, sessionId, state, reason } = this;
    if (state === 'closed') return undefined;
    return { name, state, ...(reason && { reason }), ...(sessionId !== undefined && { sessionId }) };
  }

  /** It has published these tools. */
  up(registration: Registration): void {
    if (this.#become('up', undefined, registration)) this.around.onChange(this);
  }

  /** It can take no calls. Told again, it keeps the later reason. */
  down(reason: string, { forGood = false } = {}): void {
    this.#restarts &&= !forGood;
    if (!this.#become(this.#restarts ? 'restarting' : 'failed', reason, this.#registration)) return;
    this.#registration?.connection.withdraw();
    this.around.onChange(this);
  }

  close(reason = 'it was closed'): void {
    if (this.#become('closed', reason, undefined)) this.around.onChange(this);
  }

  /** Returns whether that is news. */
  #become(state: Ward['state'], reason: string | undefined, registration: Registration | undefined): boolean {
    if (this.state === 'closed') return false;
    const isNews = state !== this.state || reason !== this.reason;
    if (this.#registration) this.#shelf()?.remove(this.#registration);
    this.state = state;
    this.reason = reason;
    this.#registration = registration;
    if (registration) this.#shelf()?.add(registration);
    return isNews;
  }

  #shelf(): Directory | undefined {
    const { state } = this;
    return state === 'restarting' || state === 'failed' ? this.around.absent[state] : undefined;
  }
}
