import type { Directory } from '../directory.js';
import type { Standing } from '../instance.js';
import type { Registration } from '../registration.js';
import type { ProviderHealth, Scope } from '../types.js';

export interface WardTerms extends Scope {
  readonly name: string;
  readonly restart?: boolean;
}

/** What a ward needs of the host around it. */
export interface WardSurroundings {
  /** Lists the tools of providers that are down, so that a call can tell one of those from a tool that never was. */
  readonly absent: Directory;
  onChange(ward: Ward): void;
}

/** How one provider that the host starts or dials is doing. It lasts across that provider's lives. */
export class Ward implements Standing {
  readonly name: string;
  readonly sessionId: string | undefined;
  state: Standing['state'] = 'starting';
  reason: string | undefined;
  #restarts: boolean;
  #registration: Registration | undefined;

  constructor(
    { name, sessionId, restart = true }: WardTerms,
    private readonly around: WardSurroundings,
  ) {
    this.name = name;
    this.sessionId = sessionId;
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
    if (this.state === 'closed') return;
    this.#remember(registration);
    if (this.#become('up', undefined)) this.around.onChange(this);
  }

  /** It can take no calls. Told again, it keeps the later reason. */
  down(reason: string, { forGood = false } = {}): void {
    if (this.state === 'closed') return;
    const last = this.state === 'up' ? this.#registration : undefined;
    this.#restarts &&= !forGood;
    if (!this.#become(this.#restarts ? 'restarting' : 'failed', reason)) return;
    if (last) this.around.absent.add(last);
    last?.connection.withdraw();
    this.around.onChange(this);
  }

  close(reason = 'it was closed'): void {
    if (this.state === 'closed') return;
    this.#remember(undefined);
    this.#become('closed', reason);
    this.around.onChange(this);
  }

  #remember(registration: Registration | undefined): void {
    if (this.#registration) this.around.absent.remove(this.#registration);
    this.#registration = registration;
  }

  /** Returns whether that is news. */
  #become(state: Ward['state'], reason: string | undefined): boolean {
    const isNews = state !== this.state || reason !== this.reason;
    this.state = state;
    this.reason = reason;
    return isNews;
  }
}
