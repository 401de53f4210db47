import { joinGroup } from '#protocol';
import { Directory } from '../directory.js';
import type { Emitter } from '../events.js';
import type { Gate } from '../gate.js';
import { scopedKey } from '../names.js';
import type { ProviderHealth } from '../types.js';
import { Ward, type WardSurroundings, type WardTerms } from './ward.js';

/** One whose first start failed has nobody to close it, so the oldest make way. */
const MOST_FAILED = 1_000;

/** Every provider that one host starts or dials. */
export class Wards implements WardSurroundings {
  readonly absent = { restarting: new Directory(), failed: new Directory() };
  /** Each with the function that takes it out of its group. */
  readonly #all = new Map<Ward, () => void>();
  readonly #byName = new Map<string, Set<Ward>>();
  readonly #failed = new Set<Ward>();
  readonly #gates = new Map<Ward, Gate>();
  readonly #watchers = new Map<string, Set<() => void>>();

  constructor(private readonly events: Emitter) {
    events.on('provider_connected', ({ provider }) => this.#supersede(provider));
  }

  failedOf({ name, sessionId }: WardTerms): Ward[] {
    return [...(this.#byName.get(scopedKey(name, sessionId)) ?? [])].filter(
      ({ state }) => state === 'failed',
    );
  }

  /** It takes the place of any of its name that has failed. */
  open(terms: WardTerms): Ward {
    const key = scopedKey(terms.name, terms.sessionId);
    this.#supersede(terms);
    const ward = new Ward(terms, this);
    this.#all.set(ward, joinGroup(this.#byName, key, ward));
    if (ward.gate) this.#gates.set(ward, ward.gate);
    this.onChange(ward);
    return ward;
  }

  health(): ProviderHealth[] {
    return [...this.#all.keys()].flatMap(({ health }) => health ?? []);
  }

  /** One of that name that this session can see. */
  find(name: string, sessionId: string | undefined): Ward | undefined {
    const [ward] =
      this.#byName.get(scopedKey(name, sessionId)) ?? this.#byName.get(scopedKey(name, undefined)) ?? [];
    return ward;
  }

  /** Calls back at each change to any that shares this one's name, until the returned function is called. */
  watch({ name, sessionId }: Pick<Ward, 'name' | 'sessionId'>, callback: () => void): () => void {
    return joinGroup(this.#watchers, scopedKey(name, sessionId), callback);
  }

  watchersOf({ name, sessionId }: Pick<Ward, 'name' | 'sessionId'>): number {
    return this.#watchers.get(scopedKey(name, sessionId))?.size ?? 0;
  }

  onChange(ward: Ward): void {
    const provider = ward.health;
    if (!provider) {
      this.#all.get(ward)?.();
      this.#all.delete(ward);
      this.#failed.delete(ward);
      this.#gates.delete(ward);
    } else if (provider.state === 'failed' && this.#failed.add(ward).size > MOST_FAILED) {
      const [oldest] = this.#failed;
      oldest?.close();
    }
    for (const callback of [...(this.#watchers.get(scopedKey(ward.name, ward.sessionId)) ?? [])]) callback();
    if (provider) this.events.emit('health_changed', { provider });
  }

  endSession(sessionId: string): void {
    for (const gate of this.#gates.values()) gate.endSession(sessionId);
    for (const ward of this.#failed) if (ward.sessionId === sessionId) ward.close();
  }

  close(reason: string): void {
    for (const ward of this.#all.keys()) ward.close(reason);
  }

  #supersede(terms: WardTerms): void {
    if (this.#failed.size > 0) for (const old of this.failedOf(terms)) old.close();
  }
}
