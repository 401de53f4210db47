import type { CallContext } from 'capbroker/broker';
import { describeLimit, type Failure, type Limits } from '#protocol';
import type { Directory, Instances } from './directory.js';
import { freeze } from './freeze.js';
import type { Instance } from './instance.js';
import { RecentMap } from './recent-map.js';
import type { Target } from './record/recorded-call.js';
import { type Registration, serviceKey, type ToolRoute } from './registration.js';
import type { Call } from './types.js';

/** One provider that has stopped reading may hold this share of `maxBufferedBytes`, and no more. */
const SHARE_OF_BUFFER = 1 / 4;

const PROVIDER_GONE: Failure = {
  code: 'capability_lost',
  detail: 'its provider is no longer connected',
};

/** Takes instances in turn, passing over those whose link is down while any other is up. */
function nextInstance<Route extends { readonly connection: Instance }>(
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

/** A snapshot still lists an instance that has gone. */
function routeOf(instances: Instances<ToolRoute>, instance: string): ToolRoute | undefined {
  instances.byInstance ??= new Map(instances.routes.map((route) => [route.connection.instance, route]));
  const route = instances.byInstance.get(instance);
  return route?.connection.ended ? undefined : route;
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

/** Finds the instance that a call goes to, and keeps a session or a turn with one where an offer asks for it. */
export class Router {
  readonly #pairings: RecentMap<Pairing>;
  readonly #limits: Limits;

  constructor(limits: Limits) {
    this.#pairings = new RecentMap(limits.maxAffinities);
    this.#limits = limits;
  }

  findTool(directory: Directory, name: string, context: CallContext): ToolRoute | Failure {
    const found = directory.findTool(name, context.sessionId);
    const [instances] = found;
    if (!instances || found.length > 1) return directory.explainMiss(name, context.sessionId);
    const route = this.#choose(instances, context);
    return 'code' in route ? route : (this.#checkRoom(route.connection) ?? route);
  }

  findService(
    directory: Directory,
    service: NonNullable<Call['service']>,
    sessionId: string | undefined,
  ): (Target & { readonly registration: Registration }) | Failure {
    const { serviceId, version, method } = service;
    const [instances, ...rivals] = directory.findService(serviceKey(service), sessionId);
    if (!instances)
      return { code: 'unknown_tool', detail: `no provider has version ${version} of this service` };
    if (rivals.length > 0) {
      const names = [instances, ...rivals].map(({ routes }) => routes[0]?.connection.name).join(', ');
      return { code: 'capability_ambiguous', detail: `more than one provider has this service: ${names}` };
    }
    const registration = nextInstance(instances);
    if (!registration) return PROVIDER_GONE;
    const { name: provider, credential } = registration.connection;
    const info = freeze({
      name: `${serviceId}.${method}`,
      inputSchema: {},
      provider,
      offerId: serviceId,
      version,
    });
    return (
      this.#checkRoom(registration.connection) ?? { registration, info, credential, service: freeze(service) }
    );
  }

  #checkRoom({ link }: Instance): Failure | undefined {
    if (link.bufferedBytes < this.#limits.maxBufferedBytes * SHARE_OF_BUFFER) return undefined;
    const detail = `its provider has yet to read a quarter of ${describeLimit(this.#limits, 'maxBufferedBytes')}; wait for it to catch up`;
    return { code: 'provider_overloaded', detail };
  }

  #choose(instances: Instances<ToolRoute>, context: CallContext): ToolRoute | Failure {
    const newest = instances.routes.at(-1);
    const key = newest && affinityKey(newest, context);
    if (key === undefined) return nextInstance(instances) ?? PROVIDER_GONE;

    const paired = this.#pairings.take(key);
    const route = paired ? routeOf(instances, paired.instance) : nextInstance(instances);
    if (route) {
      const { connection } = route;
      this.#pairings.set(key, { instance: connection.instance, connection: new WeakRef(connection) });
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
}
