import type { ProviderHealth, ProviderInfo, ToolSnapshot } from 'capbroker/host';
import type { AppCall } from './call.js';
import { SLOTS, type Slot, type StepOf } from './transcript.js';
import type { World } from './world.js';

/** What the host said of its providers at one moment. */
interface View {
  readonly providers: readonly ProviderInfo[];
  readonly kept: ProviderHealth['state'] | undefined;
}

export interface Pinned extends View {
  readonly snapshot: ToolSnapshot;
  readonly session: StepOf<'call'>['session'];
  /** The providers that have lost a link since. */
  readonly stale: Set<string>;
  isReleased: boolean;
}

/** The instance that a session or a turn stays with. It is known once a call has come to it. */
interface Pairing {
  slot?: Slot;
  mayHaveLapsed: boolean;
}

/** The provider that a call must go to and its instances, or the code that it must be refused with. */
function routeIn({ providers, kept }: View, { provider, session, tool }: StepOf<'call'>) {
  if (tool === 'missing' || tool === 'broken') return 'unknown_tool';
  const isMeant = (name: string) => (provider ?? name) === name;
  const instances = providers.filter(
    ({ name, sessionId, tools }) => isMeant(name) && (sessionId ?? session) === session && tools.length > 0,
  );
  const away = isMeant('kept') && kept === 'restarting' ? ['kept'] : [];
  const [name, rival] = new Set([...instances.map((one) => one.name), ...away]);
  if (rival) return 'capability_ambiguous';
  if (name) return { name, instances };
  return isMeant('kept') && kept === 'failed' ? 'capability_lost' : 'unknown_tool';
}

/** Says where each call must go, from what the host lists when it is made. */
export class Routes {
  pinned: Pinned | undefined;
  readonly #world: World;
  readonly #pairings = new Map<string, Pairing>();
  /** For each tool of the pool, the latest call that took a turn. */
  readonly #turns = new Map<string, AppCall>();

  #hasLostInstance = false;

  constructor(world: World) {
    this.#world = world;
  }

  view(): View {
    const { host } = this.#world;
    return { providers: host.providers(), kept: host.health()[0]?.state };
  }

  pin(session: Pinned['session']): void {
    const { host } = this.#world;
    const { providers, kept } = this.view();
    const snapshot = host.snapshot({ sessionId: session });
    const isAway = kept === 'restarting';
    const stale = new Set(isAway ? ['kept'] : []);
    this.pinned = { providers, kept: isAway ? kept : undefined, snapshot, session, stale, isReleased: false };
    if (!isAway)
      this.#world.expect(
        'registrations',
        "a snapshot's tools",
        new Set(snapshot.tools).size,
        host.tools({ sessionId: session }).length,
      );
  }

  /** Any change to the providers may change whose turn it is. */
  onChange({ name, tools }: ProviderInfo): void {
    this.#turns.clear();
    if (tools.length > 0) return;
    this.pinned?.stale.add(name);
    if (name !== 'pool') return;
    this.#hasLostInstance = true;
    for (const pairing of this.#pairings.values()) pairing.mayHaveLapsed = true;
  }

  /**
   * Tells a call what may become of it. One made from within a callback is `isHasty`: the host may be halfway through
   * a change. Call what this returns once the host has the call.
   */
  foresee(call: AppCall, pinned: Pinned | undefined, isHasty: boolean): (() => void) | undefined {
    const { step } = call;
    const route = routeIn(pinned ?? this.view(), step);
    const key = this.#keyOf(step);
    if (isHasty) {
      for (const code of ['unknown_tool', 'capability_ambiguous', 'capability_lost']) call.permit(code);
      call.slots = SLOTS;
      this.#turns.clear();
      return undefined;
    }
    if (typeof route === 'string') return void call.doom(route);
    const { name, instances } = route;
    const live = this.view().providers.filter(({ instance }) =>
      instances.some((one) => one.instance === instance),
    );
    const up = live.filter(({ link }) => link === 'up');
    const isExact = name === 'pool' && !key && !pinned && up.length > 0;
    call.slots = SLOTS.filter((slot) =>
      isExact ? up.some(({ instance }) => instance === slot) : slot.startsWith(name),
    );
    if (pinned?.stale.has(name)) call.permit('capability_lost');
    if (name !== 'pool') {
      const described = pinned?.snapshot.tools.find(({ provider }) => provider === name);
      const arrive = call.onArrival;
      call.onArrival = (slot) => {
        if (described)
          call.expect('registrations', "its snapshot's tool", call.edition, described.description);
        arrive?.(slot);
      };
      return undefined;
    }
    if (key) return this.#pair(call, key, pinned ? undefined : live);
    if (!pinned) this.#takeTurn(call, up.length > 1);
    return undefined;
  }

  #keyOf({ tool, session, turn }: StepOf<'call'>): string | undefined {
    const { affinity } = this.#world.setup;
    if (tool === 'work' || affinity === 'call') return undefined;
    return affinity === 'session' ? session : turn && `${session} ${turn}`;
  }

  #takeTurn(call: AppCall, hasChoice: boolean): void {
    const last = this.#turns.get(call.step.tool);
    const arrive = call.onArrival;
    this.#turns.set(call.step.tool, call);
    call.onArrival = (slot) => {
      if (
        hasChoice &&
        last?.passed.has('arrival') &&
        last.slots[0] === slot &&
        last.step.provider === call.step.provider
      )
        call.flag('registrations', `it went to ${slot}, as the call before it did`);
      arrive?.(slot);
    };
  }

  /** `live` is undefined for a call through a snapshot, which may not have the paired instance. */
  #pair(call: AppCall, key: string, live: readonly ProviderInfo[] | undefined): () => void {
    // The host may remember one that is forgotten here, since a call through a snapshot may take up no room.
    const pairing = this.#pairings.get(key) ?? { mayHaveLapsed: this.#hasLostInstance };
    this.#turns.clear();
    this.#pairings.delete(key);
    this.#pairings.set(key, pairing);
    const [oldest = key] = this.#pairings.keys();
    if (this.#pairings.size > this.#world.limits.maxAffinities) this.#pairings.delete(oldest);
    if (!live) {
      call.permit('capability_lost');
      return () => this.#pairings.set(key, { mayHaveLapsed: true });
    }
    if (pairing.slot && !live.some(({ instance }) => instance === pairing.slot)) call.doom('capability_lost');
    else if (!pairing.slot && pairing.mayHaveLapsed) call.permit('capability_lost');
    const arrive = call.onArrival;
    call.onArrival = (slot) => {
      pairing.slot ??= slot;
      call.expect('registrations', 'its instance', slot, pairing.slot);
      arrive?.(slot);
    };
    return () => call.invocationId ?? this.#pairings.delete(key);
  }
}
