import type { Failure } from '#protocol';
import type { Registration, ToolRoute } from './registration.js';
import type { ToolInfo } from './types.js';

/** The instances of one provider that have a tool or a service, oldest first, and whose turn it is. */
export interface Instances<Route> {
  readonly routes: Route[];
  turn: number;
}

/** From a name, to the providers that publish it, to their instances. */
class Index<Route> {
  readonly byName = new Map<string, Map<string, Instances<Route>>>();

  constructor(readonly firstTurn: number) {}

  add(name: string, provider: string, route: Route): void {
    const providers = this.byName.get(name) ?? new Map<string, Instances<Route>>();
    const instances = providers.get(provider) ?? { routes: [], turn: this.firstTurn };
    instances.routes.push(route);
    this.byName.set(name, providers.set(provider, instances));
  }

  remove(name: string, provider: string, route: Route): void {
    const providers = this.byName.get(name);
    const routes = providers?.get(provider)?.routes;
    if (!providers || !routes) return;
    routes.splice(routes.indexOf(route), 1);
    if (routes.length === 0) providers.delete(provider);
    if (providers.size === 0) this.byName.delete(name);
  }
}

interface Shelf {
  readonly registrations: Set<Registration>;
  readonly tools: Index<ToolRoute>;
  readonly services: Index<Registration>;
}

const SUGGESTIONS = 10;

const listSome = (names: readonly string[]) =>
  names.slice(0, SUGGESTIONS).join(', ') +
  (names.length > SUGGESTIONS ? `, and ${names.length - SUGGESTIONS} more` : '');

/** Which registrations answer to which names. One shelf is for everyone; each session may have its own. */
export class Directory {
  readonly #shelves = new Map<string | undefined, Shelf>();
  readonly #firstTurn: number;

  constructor(firstTurn = 0) {
    this.#firstTurn = firstTurn;
  }

  add(registration: Registration): void {
    const { name: provider, sessionId } = registration.connection;
    const shelf: Shelf = this.#shelves.get(sessionId) ?? {
      registrations: new Set(),
      tools: new Index(this.#firstTurn),
      services: new Index(this.#firstTurn),
    };
    this.#shelves.set(sessionId, shelf);
    shelf.registrations.add(registration);
    for (const [name, route] of registration.tools) shelf.tools.add(name, provider, route);
    for (const key of registration.services) shelf.services.add(key, provider, registration);
  }

  remove(registration: Registration): void {
    const { name: provider, sessionId } = registration.connection;
    const shelf = this.#shelves.get(sessionId);
    if (!shelf?.registrations.delete(registration)) return;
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
   * Every provider's instances for a tool's name. A name with a slash is always read as `provider/name`,
   * so that no tool can be named to catch calls meant for a provider that is away.
   */
  findTool(name: string, sessionId: string | undefined): Instances<ToolRoute>[] {
    const slash = name.indexOf('/');
    const found: Instances<ToolRoute>[] = [];
    for (const { tools } of this.#visible(sessionId)) {
      const providers = tools.byName.get(slash < 0 ? name : name.slice(slash + 1));
      if (slash < 0) {
        if (providers) for (const instances of providers.values()) found.push(instances);
      } else {
        const instances = providers?.get(name.slice(0, slash));
        if (instances) found.push(instances);
      }
    }
    return found;
  }

  findService(key: string, sessionId: string | undefined): Instances<Registration>[] {
    return this.#visible(sessionId).flatMap(({ services }) => [
      ...(services.byName.get(key)?.values() ?? []),
    ]);
  }

  /** Why a name found no tool, or more than one. */
  explainMiss(name: string, sessionId: string | undefined): Failure {
    const qualified = ({ provider, name }: ToolInfo) => `${provider}/${name}`;
    const rivals = this.findTool(name, sessionId).flatMap(({ routes }) =>
      routes.slice(0, 1).map(({ info }) => qualified(info)),
    );
    if (rivals.length > 0) {
      return {
        code: 'capability_ambiguous',
        detail: `more than one provider has this tool; call one of ${listSome(rivals)}`,
      };
    }
    for (const { refused, connection } of this.registrations(sessionId)) {
      const refusal = refused.find(
        (tool) => name === tool.name || name === `${connection.name}/${tool.name}`,
      );
      if (refusal)
        return {
          code: 'unknown_tool',
          detail: `this tool of ${connection.name} was refused: ${refusal.reason}`,
        };
    }
    const known = this.tools(sessionId).map(qualified);
    const hint =
      known.length > 0
        ? `the tools are ${listSome(known)}`
        : 'no provider has published any; see host.waitForTool';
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
