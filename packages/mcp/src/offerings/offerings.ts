// What a host's MCP servers offer besides tools. This is where `connectMcp` and a gateway of the same host meet.
import type { ResourceUpdatedNotification, ServerCapabilities } from '@modelcontextprotocol/server';
import type { AdapterCallOptions, Core, RecordedCall } from '#host';
import { Logs } from './logs.js';
import type { Subject } from './subject.js';

export type Members = Record<string, unknown>;
export type ListName = 'resources' | 'resourceTemplates' | 'prompts';
export type Update = ResourceUpdatedNotification['params'];

export interface RequestOptions extends AdapterCallOptions {
  onStarted?(record: RecordedCall): void;
}

/** A list has changed: for one session, or without one for all. */
export interface Change {
  readonly list: 'tools' | 'resources' | 'prompts';
  readonly sessionId?: string | undefined;
}

/** One MCP server. Each promise is a call on the host, and rejects with a `CapabilityError` or the server's own error. */
export interface Offeror {
  readonly name: string;
  /** Set if it is visible to one session alone. */
  readonly sessionId: string | undefined;
  readonly capabilities: ServerCapabilities;
  readonly instructions: string | undefined;
  /** Grows whenever one of its lists may have changed. */
  readonly edition: number;
  /** Every page, unchecked, as this session would be given it. */
  list(name: ListName, options: RequestOptions): Promise<unknown[]>;
  ask(method: string, params: Members, subject: Subject, options: RequestOptions): Promise<Members>;
  /** Subscribes until `until` aborts or the session ends. */
  watch(
    uri: string,
    onUpdate: (update: Update) => void,
    until: AbortSignal,
    options: RequestOptions,
  ): Promise<void>;
  /** When it last named this URI in a result for this session, as a number that grows. 0 if it has not. */
  lastMention(uri: string, sessionId: string): number;
  /** Passes on a new level of logging to the session's own process, if it has one. */
  tune(sessionId: string): Promise<void>;
}

export class Offerings {
  readonly logs = new Logs();
  readonly #offerors = new Set<Offeror>();
  readonly #listeners = new Set<(change: Change) => void>();
  readonly #greeters = new Set<(offeror: Offeror) => void>();

  /** Returns the function that takes it away. */
  add(offeror: Offeror): () => void {
    this.#offerors.add(offeror);
    this.announce(offeror);
    for (const greet of this.#greeters) greet(offeror);
    return () => {
      if (this.#offerors.delete(offeror)) this.announce(offeror);
    };
  }

  /** In order of name. Of two with one name, the later has replaced the other. */
  visibleTo(sessionId: string | undefined): Offeror[] {
    const visible = [...this.#offerors].filter((one) => (one.sessionId ?? sessionId) === sessionId);
    return [...new Map(visible.map((one) => [one.name, one])).values()].sort((one, other) =>
      one.name < other.name ? -1 : 1,
    );
  }

  /** Tells of every list that it has. */
  announce({ capabilities, sessionId }: Offeror): void {
    for (const list of ['resources', 'prompts'] as const)
      if (capabilities[list]) this.changed({ list, sessionId });
  }

  changed(change: Change): void {
    for (const listener of this.#listeners) listener(change);
  }

  /** Calls back with each server that is added, until the returned function is called. */
  onJoin(greet: (offeror: Offeror) => void): () => void {
    this.#greeters.add(greet);
    return () => void this.#greeters.delete(greet);
  }

  onChange(listener: (change: Change) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

const ofHosts = new WeakMap<Core, Offerings>();

export function offeringsOf(core: Core): Offerings {
  const offerings = ofHosts.get(core) ?? new Offerings();
  ofHosts.set(core, offerings);
  return offerings;
}
