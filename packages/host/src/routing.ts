import type { CallContext } from 'capbroker/broker';
import type { Failure } from 'capbroker/protocol';
import type { Connection } from './connection.js';
import type { Instances } from './directory.js';
import type { ToolRoute } from './registration.js';

export const PROVIDER_GONE: Failure = {
  code: 'capability_lost',
  detail: 'its provider is no longer connected',
};

/** Takes instances in turn, passing over those whose link is down while any other is up. */
export function nextInstance<Route extends { readonly connection: Connection }>(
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

/** Chooses among the instances of a provider, and keeps a session or a turn with one where an offer asks for it. */
export class Router {
  /** In order of last use. */
  readonly #instanceByKey = new Map<string, string>();
  readonly #capacity: number;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  choose(instances: Instances<ToolRoute>, context: CallContext): ToolRoute | Failure {
    const newest = instances.routes.at(-1);
    const key = newest && affinityKey(newest, context);
    if (key === undefined) return nextInstance(instances) ?? PROVIDER_GONE;

    const paired = this.#instanceByKey.get(key);
    this.#instanceByKey.delete(key);
    const route =
      paired === undefined
        ? nextInstance(instances)
        : instances.routes.findLast(({ connection }) => connection.instance === paired && !connection.ended);
    if (!route) {
      if (paired === undefined) return PROVIDER_GONE;
      // Said once, since whatever that instance remembered is lost and the caller should know.
      const detail = `the provider instance that this ${newest?.affinity} was using is gone; call again to start afresh with another`;
      return { code: 'capability_lost', detail };
    }
    this.#instanceByKey.set(key, route.connection.instance);
    for (const oldest of this.#instanceByKey.keys()) {
      if (this.#instanceByKey.size <= this.#capacity) break;
      this.#instanceByKey.delete(oldest);
    }
    return route;
  }
}
