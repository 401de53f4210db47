import { type CancelTimer, describeLimit, type Failure, type Limits } from '#protocol';
import type { Connection } from '../connection.js';
import type { Workings } from '../core.js';
import { ToolCall } from '../host-call.js';
import { partsOf } from '../provenance.js';
import type { RecordedCall } from '../record/recorded-call.js';
import type { SavedCall } from './saved-call.js';

const NOWHERE = { ref: { connectionId: '', registrationId: '' }, connection: { ward: undefined } };

/** What is left of a time limit that went on running while the host was stopped. */
export const leftOf = (ms: number | undefined, ageMs = 0): number | undefined =>
  ms === undefined ? ms : Math.max(ms - ageMs, 1);

/** A call from an earlier life of the host. It has no connection until its provider is back. */
export abstract class RestoredCall extends ToolCall {
  /** Set by whoever tells it of providers. */
  onFound = () => {};
  #cancelTimer: CancelTimer | undefined;

  constructor(
    record: RecordedCall,
    protected readonly saved: SavedCall,
    protected readonly workings: Workings,
  ) {
    const { definition: descriptor, ageMs, promptAgeMs } = saved;
    const { provider, name: tool, offerId } = descriptor;
    const { calls } = workings;
    const requester = Object.freeze({ name: provider, provider, tool });
    const address = {
      offerId,
      hostPathAccess: 'none',
      descriptor,
      requester,
      registration: NOWHERE,
    } as const;
    const deadlineMs = leftOf(calls.defaults.deadlineMs, ageMs);
    const permissionTimeoutMs = leftOf(calls.defaults.permissionTimeoutMs, promptAgeMs);
    super(record, address, { deadlineMs, permissionTimeoutMs }, calls);
    // Its arguments are as they were stored, so only its forms have anything left to mask.
    record.mask({ args: [], fields: calls.marking.of(descriptor).fields });
  }

  /** Hands it to the broker. */
  abstract begin(): void;

  /** These are all the registered connections that have its provider's name. */
  abstract review(connections: readonly Connection[]): void;

  override onEnd(...ending: Parameters<ToolCall['onEnd']>): void {
    this.stopWaiting();
    super.onEnd(...ending);
  }

  override onParked(): void {
    this.stopWaiting();
    super.onParked();
  }

  protected isOwnProvider({ providerId }: Pick<Connection, 'providerId'>): boolean {
    return partsOf(providerId).some((part) => partsOf(this.saved.source.providerId).includes(part));
  }

  protected giveUpAfter(limit: keyof Limits, giveUp: (failure: Failure) => void): void {
    const { clock, limits } = this.around.runtime;
    const detail = `the host restarted, and its provider did not come back within ${describeLimit(limits, limit)}`;
    this.#cancelTimer?.();
    this.#cancelTimer = clock.scheduleTimeout(
      () => giveUp({ code: 'capability_lost', detail }),
      limits[limit],
      {
        purpose: 'reattach',
      },
    );
  }

  protected stopWaiting(): void {
    this.#cancelTimer?.();
    this.onFound();
  }
}
