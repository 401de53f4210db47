import type { Binding, RegistrationRef } from 'capbroker/broker';
import {
  type Affinity,
  checkTool,
  describeLimit,
  type Limits,
  type RefusedTool,
  type RegisterFrame,
  type Requester,
} from '#protocol';
import { freeze } from './freeze.js';
import type { Instance } from './instance.js';
import type { Target } from './record/target.js';

/** One instance's copy of a tool. */
export interface ToolRoute extends Binding, Target {
  readonly registration: Registration;
  readonly connection: Instance;
  readonly affinity: Affinity;
  readonly requester: Requester;
}

const LONGEST_REASON = 500;

export function serviceKey({ serviceId, version }: { serviceId: string; version: string }): string {
  return JSON.stringify([serviceId, version]);
}

/** What one `register` frame published. It never changes; a later frame makes a new one. */
export class Registration {
  readonly connection: Instance;
  readonly ref: RegistrationRef;
  readonly tools = new Map<string, ToolRoute>();
  readonly services: ReadonlySet<string>;
  readonly refused: RefusedTool[] = [];
  /** Snapshots, and calls on their way to the broker, that need it although the broker does not know of them. */
  pins = 0;
  /** Set when the life that published it ends while its link goes on. */
  isWithdrawn = false;

  constructor(connection: Instance, frame: RegisterFrame, limits: Limits) {
    const most = limits.maxToolsPerProvider;
    const refuse = (name: string, reason: string) => {
      if (this.refused.length < most)
        this.refused.push({ name: name.slice(0, 128), reason: reason.slice(0, LONGEST_REASON) });
    };
    const tooMany = `the provider is over ${describeLimit(limits, 'maxToolsPerProvider')}`;
    this.connection = connection;
    this.ref = { connectionId: connection.id, registrationId: frame.registrationId };
    this.services = new Set(frame.services.slice(0, most).map(serviceKey));
    for (const { serviceId } of frame.services.slice(most, 2 * most)) refuse(serviceId, tooMany);
    for (const { name, reason } of frame.refused) refuse(name, reason);

    // Room for a full list of good tools and a full list of bad ones. Checking more would only spend the host's time.
    let checksLeft = 2 * most;
    for (const { offerId, version, hostPathAccess, affinity, tools } of frame.offers) {
      for (const tool of tools) {
        if (checksLeft-- === 0) return;
        const descriptor = checkTool(tool);
        const { name } = descriptor;
        if ('reason' in descriptor) refuse(name, descriptor.reason);
        else if (this.tools.has(name)) refuse(name, 'an earlier tool of this provider has the same name');
        else if (this.tools.size >= most) refuse(name, tooMany);
        else {
          const info = freeze({ ...descriptor, provider: connection.name, offerId, version });
          this.tools.set(name, {
            registration: this,
            connection,
            offerId,
            hostPathAccess,
            affinity,
            descriptor: info,
            info,
            credential: connection.credential,
            requester: freeze({ name: connection.name, provider: connection.name, tool: name }),
          });
        }
      }
    }
  }

  /** Whether the life that published it is over. */
  get isOut(): boolean {
    return this.isWithdrawn || this.connection.ended !== undefined;
  }

  /** Keeps the provider from being told to drop this registration, until the returned function is called. */
  pin(): () => void {
    this.pins++;
    return () => {
      this.pins--;
      this.connection.releaseIfUnused(this.ref.registrationId);
    };
  }
}
