import type { CallContext } from 'capbroker/broker';
import { describeLimit, type Failure, type Limits } from '#protocol';
import type { Directory, Instances } from './directory.js';
import { freeze } from './freeze.js';
import type { Instance, Standing } from './instance.js';
import { RecentMap } from './recent-map.js';
import type { Target } from './record/target.js';
import { type Registration, serviceKey, type ToolRoute } from './registration.js';
import type { Wards } from './supervision/wards.js';
import type { Call } from './types.js';

/** One provider that has stopped reading may hold this share of `maxBufferedBytes`, and no more. */
const SHARE_OF_BUFFER = 1 / 4;

const PROVIDER_GONE: Failure = {
  code: 'capability_lost',
  detail: 'its provider is no longer connected',
};

/** Where a call of a tool or a service can go. */
export interface Destination extends Target {
  readonly registration: Registration;
}

/** A route from the last life of a provider that the host keeps running. The call must wait for a fresh one. */
export interface Lapse<Route> {
  readonly stale: Route;
  readonly ward: Standing;
}

export type Routed<Route> = Route | Lapse<Route> | Failure;

export const isLost = ({ state }: Standing): boolean => state === 'failed' || state === 'closed';

export const lossOf = ({ name, state, reason }: Standing): Failure => ({
  code: 'capability_lost',
  detail: `provider ${name} ${state === 'failed' ? 'has failed' : 'is gone'}: ${reason}`,
});

/** Undefined unless every instance is out, and the host keeps one of them running or used to. */
function lapseOf<Route extends { readonly connection: Instance }>(
  { routes }: Instances<Route>,
  isOut: (route: Route) => boolean,
): Lapse<Route> | Failure | undefined {
  let loss: Failure | undefined;
  if (!routes.every(isOut)) return undefined;
  for (const stale of routes) {
    const { ward } = stale.connection;
    if (ward && !isLost(ward)) return { stale, ward };
    if (ward) loss = lossOf(ward);
  }
  return loss;
}

const isToolOut = ({ registration }: ToolRoute) => registration.isOut;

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

function methodOn(registration: Registration, service: NonNullable<Call['service']>): Destination {
  const { serviceId: offerId, version, method } = service;
  const { connection } = registration;
  const { name: provider, credential } = connection;
  const info = freeze({ name: `${offerId}.${method}`, inputSchema: {}, provider, offerId, version });
  return { registration, connection, info, credential, service: freeze(service) };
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

  /** `live` is the host's own directory, where any other is a snapshot's. */
  constructor(
    limits: Limits,
    private readonly live: Directory,
    private readonly wards: Wards,
  ) {
    this.#pairings = new RecentMap(limits.maxAffinities);
    this.#limits = limits;
  }

  findTool(directory: Directory, name: string, context: CallContext): Routed<ToolRoute> {
    const { sessionId } = context;
    const listed = directory.findTool(name, sessionId);
    const found =
      directory === this.live
        ? this.#withAbsent(listed, (absent) => absent.findTool(name, sessionId))
        : listed;
    const [instances] = found;
    if (!instances) return this.#explainMiss(directory, name, sessionId);
    if (found.length > 1) return directory.explainRivals(name, sessionId, found);
    const route = lapseOf(instances, isToolOut) ?? this.#choose(instances, context);
    return 'connection' in route ? (this.#checkRoom(route.connection) ?? route) : route;
  }

  findService(service: NonNullable<Call['service']>, sessionId: string | undefined): Routed<Destination> {
    const key = serviceKey(service);
    const find = (directory: Directory) => directory.findService(key, sessionId);
    const [instances, ...rivals] = this.#withAbsent(find(this.live), find);
    if (!instances)
      return { code: 'unknown_tool', detail: `no provider has version ${service.version} of this service` };
    if (rivals.length > 0) {
      const names = [instances, ...rivals].map(({ routes }) => routes[0]?.connection.name).join(', ');
      return { code: 'capability_ambiguous', detail: `more than one provider has this service: ${names}` };
    }
    const lapse = lapseOf(instances, ({ isOut }) => isOut);
    if (lapse) return 'code' in lapse ? lapse : { ...lapse, stale: methodOn(lapse.stale, service) };
    const registration = nextInstance(instances);
    if (!registration) return PROVIDER_GONE;
    return this.#checkRoom(registration.connection) ?? methodOn(registration, service);
  }

  /**
   * A provider that is restarting still has its names, or a bare one could go to its rival meanwhile. One that has
   * failed is heard of only where nothing else answers.
   */
  #withAbsent<Route extends { readonly connection: Instance }>(
    listed: Instances<Route>[],
    find: (directory: Directory) => Instances<Route>[],
  ): Instances<Route>[] {
    const { restarting, failed } = this.wards.absent;
    if (listed.length > 0 && restarting.isEmpty) return listed;
    const providerOf = ({ routes }: Instances<Route>) => routes[0]?.connection.name;
    const present = listed.map(providerOf);
    const found = [...listed, ...find(restarting).filter((one) => !present.includes(providerOf(one)))];
    return found.length > 0 ? found : find(failed).slice(0, 1);
  }

  #explainMiss(directory: Directory, name: string, sessionId: string | undefined): Failure {
    const ward = name.includes('/')
      ? this.wards.find(name.slice(0, name.indexOf('/')), sessionId)
      : undefined;
    if (ward?.state === 'starting')
      return {
        code: 'unknown_tool',
        detail: `provider ${ward.name} is still starting`,
      };
    return ward?.state === 'failed'
      ? { code: 'unknown_tool', detail: lossOf(ward).detail }
      : directory.explainMiss(name, sessionId);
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
