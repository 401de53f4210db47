import type { CallContext } from 'capbroker/broker';
import type { Failure } from '#protocol';
import type { Instances } from './directory.js';
import type { Instance } from './instance.js';
import type { ToolRoute } from './registration.js';

export const PROVIDER_GONE: Failure = {
  code: 'capability_lost',
  detail: 'its provider is no longer connected',
};

/** Takes instances in turn, passing over those whose link is down while any other is up. */
export function nextInstance<Route extends { readonly connection: Instance }>(
  instances: Instances<Route>,
): Route | undefined {
  const { routes } = instances;
  let waiting: Route | undefined;
  for (let tried = 0; tried < routes.length; tried++) {
    instances.turn = (instances.turn + 1) % routes.length;
    const route = routes[instances.turn];
    if (route?.connection.link.up) return route;
    if (!route?.connection.ended) waiting = route;
  }
  return waiting;
}

function affinityKey(
  { affinity, connection, offerId }: ToolRoute,
  { sessionId, turnId }: CallContext,
): string | undefined {
  if (affinity === 'call' || (affinity === 'session' ? sessionId : turnId) === undefined) return undefined;
  return JSON.stringify([connection.name, offerId, sessionId, affinity === 'turn' ? turnId : null]);
}

interface Pairing {
  readonly instance: string;
  /** Weak, since a pairing can long outlive its connection. */
  readonly connection: WeakRef<Instance>;
}

/** Chooses among the instances of a provider, and keeps a session or a turn with one where an offer asks for it. */
export class Router {
  /** In order of last use. */
  readonly #pairings = new Map<string, Pairing>();
  readonly #capacity: number;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  choose(instances: Instances<ToolRoute>, context: CallContext): ToolRoute | Failure {
    const newest = instances.routes.at(-1);
    const key = newest && affinityKey(newest, context);
    if (key === undefined) return nextInstance(instances) ?? PROVIDER_GONE;

    const paired = this.#pairings.get(key);
    this.#pairings.delete(key);
    const route = paired
      ? instances.routes.findLast(
          ({ connection }) => connection.instance === paired.instance && !connection.ended,
        )
      : nextInstance(instances);
    if (route) {
      this.#pair(key, route.connection);
      return route;
    }
    if (!paired) return PROVIDER_GONE;
    const instance = `the provider instance that this ${newest?.affinity} uses`;
    const connection = paired.connection.deref();
    if (connection && !connection.ended) {
      this.#pairings.set(key, paired);
      return { code: 'capability_lost', detail: `${instance} does not have this tool` };
    }
    // Said once, since whatever that instance remembered is lost and the caller should know.
    return {
      code: 'capability_lost',
      detail: `${instance} is gone; call again to start afresh with another`,
    };
  }

  #pair(key: string, connection: Instance): void {
    this.#pairings.set(key, { instance: connection.instance, connection: new WeakRef(connection) });
    if (this.#pairings.size <= this.#capacity) return;
    const [oldest] = this.#pairings.keys();
    if (oldest !== undefined) this.#pairings.delete(oldest);
  }
}
