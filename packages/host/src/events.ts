import type { CallPhase, Outcome, Reconciliation } from 'capbroker/broker';
import {
  type Answer,
  contain,
  type Form,
  type Log,
  messageOf,
  type PermissionEnding,
  type Progress,
} from '#protocol';
import type { Call, Permission, ProviderHealth, ProviderInfo } from './types.js';

/** What `host.on` can report, by name. Every call that is started ends, and every request is resolved, unless the call is parked. */
export interface HostEvents {
  provider_connected: { readonly provider: ProviderInfo };
  /** Its link went down, or came back. */
  provider_link_changed: { readonly provider: ProviderInfo };
  provider_disconnected: { readonly provider: ProviderInfo; readonly reason: string };
  tools_changed: { readonly provider: ProviderInfo };
  /** Its entry in `host.health()` is new, or has another state or reason. */
  health_changed: { readonly provider: ProviderHealth };
  call_started: { readonly call: Call };
  call_phase: { readonly call: Call; readonly phase: CallPhase; readonly timer: 'running' | 'off' };
  call_progress: { readonly call: Call; readonly progress: Progress };
  call_ended: { readonly call: Call } & Outcome;
  /** The provider has said what became of a call that ended as `outcome_unknown`. It comes at most once. */
  call_reconciled: { readonly call: Call } & Reconciliation;
  /** A durable call, with its form or permission request, is left for the host's next life. */
  call_parked: { readonly call: Call };
  interaction_request: { readonly call: Call; readonly interactionId: string; readonly form: Form };
  /** There is no `answer` if the form was withdrawn. */
  interaction_resolved: {
    readonly call: Call;
    readonly interactionId: string;
    readonly answer: Answer | undefined;
  };
  permission_request: { readonly call: Call };
  permission_resolved: { readonly call: Call; readonly ending: PermissionEnding } & Pick<
    Permission,
    'decision' | 'approver'
  >;
}

export type HostListener<Name extends keyof HostEvents> = (event: HostEvents[Name]) => unknown;

export const PROVIDER_EVENTS: ReadonlySet<keyof HostEvents> = new Set([
  'provider_connected',
  'provider_link_changed',
  'provider_disconnected',
  'tools_changed',
  'health_changed',
]);

/** Unlike Node's emitter, it keeps a listener that throws from reaching the code that emits. */
export class Emitter {
  readonly #listeners: { [Name in keyof HostEvents]: Set<HostListener<Name>> } = {
    provider_connected: new Set(),
    provider_link_changed: new Set(),
    provider_disconnected: new Set(),
    tools_changed: new Set(),
    health_changed: new Set(),
    call_started: new Set(),
    call_phase: new Set(),
    call_progress: new Set(),
    call_ended: new Set(),
    call_reconciled: new Set(),
    call_parked: new Set(),
    interaction_request: new Set(),
    interaction_resolved: new Set(),
    permission_request: new Set(),
    permission_resolved: new Set(),
  };
  readonly #log: Log;
  #callListeners = 0;

  constructor(log: Log) {
    this.#log = log;
  }

  on<Name extends keyof HostEvents>(name: Name, listener: HostListener<Name>): () => void {
    if (!Object.hasOwn(this.#listeners, name)) {
      throw new TypeError(
        `Unknown event "${name}". The events are: ${Object.keys(this.#listeners).join(', ')}.`,
      );
    }
    if (typeof listener !== 'function') throw new TypeError(`A ${name} listener must be a function.`);
    const entry: HostListener<Name> = (event) => listener(event);
    const weight = PROVIDER_EVENTS.has(name) ? 0 : 1;
    this.#listeners[name].add(entry);
    this.#callListeners += weight;
    return () => {
      if (this.#listeners[name].delete(entry)) this.#callListeners -= weight;
    };
  }

  /** Whether anything listens to any event about calls. */
  get watchesCalls(): boolean {
    return this.#callListeners > 0;
  }

  has(name: keyof HostEvents): boolean {
    return this.#listeners[name].size > 0;
  }

  emit<Name extends keyof HostEvents>(name: Name, event: HostEvents[Name]): void {
    const listeners = this.#listeners[name];
    if (listeners.size === 0) return;
    const report = (error: unknown) => this.#log('error', `a ${name} listener threw: ${messageOf(error)}`);
    for (const listener of [...listeners]) contain(() => listener(event), report);
  }
}
