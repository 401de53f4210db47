import type { Failure } from '#protocol';
import type { Instance } from './instance.js';
import { Lookup } from './lookup.js';
import { modelSafeName } from './model-names.js';
import type { Registration, ToolRoute } from './registration.js';
import type { ToolInfo } from './types.js';

/** The instances of one provider that have a tool or a service, oldest first, and whose turn it is. */
export interface Instances<Route> {
  readonly routes: Route[];
  turn: number;
  /** The same routes by their instance's name. Made when an affinity first needs it. */
  byInstance?: Map<string, Route>;
}

/** From a name, to the providers that publish it, to their instances. */
class Index<Route extends { readonly connection: Instance }> {
  readonly byName = new Map<string, Map<string, Instances<Route>>>();
  /** Each name counts once for each provider that has it. */
  size = 0;

  constructor(readonly firstTurn: number) {}

  add(name: string, provider: string, route: Route): void {
    const providers = this.byName.get(name) ?? new Map<string, Instances<Route>>();
    const instances: Instances<Route> = providers.get(provider) ?? { routes: [], turn: this.firstTurn };
    if (instances.routes.push(route) === 1) this.size++;
    instances.byInstance?.set(route.connection.instance, route);
    this.byName.set(name, providers.set(provider, instances));
  }

  remove(name: string, provider: string, route: Route): void {
    const providers = this.byName.get(name);
    const { routes, byInstance } = providers?.get(provider) ?? {};
    if (!providers || !routes) return;
    const { instance } = route.connection;
    routes.splice(routes.indexOf(route), 1);
    if (byInstance?.get(instance) === route) byInstance.delete(instance);
    if (routes.length === 0 && providers.delete(provider)) this.size--;
    if (providers.size === 0) this.byName.delete(name);
  }
}

interface Shelf {
  readonly registrations: Set<Registration>;
  readonly tools: Index<ToolRoute>;
  readonly services: Index<Registration>;
  readonly refusals: Lookup<string>;
  readonly modelNames: Lookup<string>;
}

const SUGGESTIONS = 10;

const qualified = ({ provider, name }: ToolInfo) => `${provider}/${name}`;

const refusalsOf = ({ refused, connection }: Registration) =>
  refused.flatMap(({ name, reason }) => {
    const detail = `this tool of ${connection.name} was refused: ${reason}`;
    return [name, `${connection.name}/${name}`].map((key) => [key, detail] as const);
  });

const modelNamesOf = ({ tools }: Registration) =>
  [...tools.values()].map(({ info }) => [modelSafeName(info), qualified(info)] as const);

function newShelf(firstTurn: number): Shelf {
  const registrations = new Set<Registration>();
  return {
    registrations,
    tools: new Index(firstTurn),
    services: new Index(firstTurn),
    refusals: new Lookup(registrations, refusalsOf),
    modelNames: new Lookup(registrations, modelNamesOf),
  };
}

function* toolsOn(shelves: readonly Shelf[]): Generator<Instances<ToolRoute>> {
  for (const { tools } of shelves) for (const providers of tools.byName.values()) yield* providers.values();
}

/** Names the first few of `count` tools, and reads no further. */
function listSome(tools: Iterable<Instances<ToolRoute>>, count: number): string {
  const names: string[] = [];
  for (const { routes } of tools)
    if (routes[0] && names.push(qualified(routes[0].info)) === SUGGESTIONS) break;
  return names.join(', ') + (count > SUGGESTIONS ? `, and ${count - SUGGESTIONS} more` : '');
}

/** Which registrations answer to which names. One shelf is for everyone; each session may have its own. */
export class Directory {
  readonly #shelves = new Map<string | undefined, Shelf>();
  readonly #firstTurn: number;

  constructor(firstTurn = 0) {
    this.#firstTurn = firstTurn;
  }

  get isEmpty(): boolean {
    return this.#shelves.size === 0;
  }

  add(registration: Registration): void {
    const { name: provider, sessionId } = registration.connection;
    const shelf = this.#shelves.get(sessionId) ?? newShelf(this.#firstTurn);
    this.#shelves.set(sessionId, shelf);
    shelf.registrations.add(registration);
    shelf.refusals.add(registration);
    shelf.modelNames.add(registration);
    for (const [name, route] of registration.tools) shelf.tools.add(name, provider, route);
    for (const key of registration.services) shelf.services.add(key, provider, registration);
  }

  remove(registration: Registration): void {
    const { name: provider, sessionId } = registration.connection;
    const shelf = this.#shelves.get(sessionId);
    if (!shelf?.registrations.delete(registration)) return;
    shelf.refusals.remove(registration);
    shelf.modelNames.remove(registration);
    for (const [name, route] of registration.tools) shelf.tools.remove(name, provider, route);
    for (const key of registration.services) shelf.services.remove(key, provider, registration);
    if (shelf.registrations.size === 0) this.#shelves.delete(sessionId);
  }

  registrations(sessionId: string | undefined): Registration[] {
    return this.#visible(sessionId).flatMap((shelf) => [...shelf.registrations]);
  }

  /** Where instances of a provider disagree about a tool, the newest registration describes it. */
  tools(sessionId: string | undefined): ToolInfo[] {
    return this.#visible(sessionId)
      .flatMap((shelf) => [...shelf.tools.byName.values()])
      .flatMap((providers) => [...providers.values()].flatMap(({ routes }) => routes.at(-1)?.info ?? []));
  }

  /**
   * The instances of the first few providers that have a tool. A name with a slash is always read as
   * `provider/name`, so that no tool can be named to catch calls meant for a provider that is away.
   */
  findTool(name: string, sessionId: string | undefined): Instances<ToolRoute>[] {
    const slash = name.indexOf('/');
    const found: Instances<ToolRoute>[] = [];
    for (const { tools } of this.#visible(sessionId)) {
      const providers = tools.byName.get(slash < 0 ? name : name.slice(slash + 1));
      if (slash < 0) {
        for (const instances of providers?.values() ?? [])
          if (found.push(instances) >= SUGGESTIONS) return found;
      } else {
        const instances = providers?.get(name.slice(0, slash));
        if (instances) found.push(instances);
      }
    }
    return found;
  }

  /** The `provider/name` of the tool that has this `modelSafeName`. */
  findByModelName(name: string, sessionId: string | undefined): string | undefined {
    const [first, second] = this.#visible(sessionId);
    return first?.modelNames.find(name) ?? second?.modelNames.find(name);
  }

  findService(key: string, sessionId: string | undefined): Instances<Registration>[] {
    return this.#visible(sessionId).flatMap(({ services }) => [
      ...(services.byName.get(key)?.values() ?? []),
    ]);
  }

  /** `rivals` are the first few that have a bare name. */
  explainRivals(name: string, sessionId: string | undefined, rivals: Instances<ToolRoute>[]): Failure {
    const listed = this.#visible(sessionId).reduce(
      (sum, { tools }) => sum + (tools.byName.get(name)?.size ?? 0),
      0,
    );
    return {
      code: 'capability_ambiguous',
      detail: `more than one provider has this tool; call one of ${listSome(rivals, Math.max(listed, rivals.length))}`,
    };
  }

  /** Why a name found no tool. */
  explainMiss(name: string, sessionId: string | undefined): Failure {
    const shelves = this.#visible(sessionId);
    const [refusal] = shelves.flatMap(({ refusals }) => refusals.find(name) ?? []);
    if (refusal) return { code: 'unknown_tool', detail: refusal };
    const known = shelves.reduce((sum, { tools }) => sum + tools.size, 0);
    const hint =
      known > 0 ? `the tools are ${listSome(toolsOn(shelves), known)}` : 'no provider has published any';
    return { code: 'unknown_tool', detail: `there is no such tool; ${hint}` };
  }

  #visible(sessionId: string | undefined): Shelf[] {
    const shared = this.#shelves.get(undefined);
    const own = sessionId === undefined ? undefined : this.#shelves.get(sessionId);
    if (shared && own) return [shared, own];
    const only = shared ?? own;
    return only ? [only] : [];
  }
}
