import { getEventListeners } from 'node:events';
import { CapabilityError } from '#protocol';
import type { StepOf } from './transcript.js';
import type { World } from './world.js';

interface Waiter {
  readonly step: StepOf<'wait'>;
  readonly abort: AbortController;
  /** Whether its tool has been listed at any moment since. */
  wasListed: boolean;
}

/** Those who are in `host.waitForTool`. */
export class Waiters {
  readonly #world: World;
  readonly #waiting = new Set<Waiter>();

  constructor(world: World) {
    this.#world = world;
    world.host.on('tools_changed', () => this.#look());
  }

  add(step: StepOf<'wait'>): void {
    const world = this.#world;
    const waiter = { step, abort: new AbortController(), wasListed: false };
    const { signal } = waiter.abort;
    const end = (isDue: boolean, how: string) => {
      this.#waiting.delete(waiter);
      if (!isDue) world.flag('registrations', `waitForTool ended for no reason, with ${how}`);
      if (getEventListeners(signal, 'abort').length > 0)
        world.flag('nothing-left', 'waitForTool still watches its signal');
    };
    this.#waiting.add(waiter);
    this.#look();
    world.host
      .waitForTool(step.provider ? `${step.provider}/act` : 'act', { sessionId: step.session, signal })
      .then(
        ({ name, provider }) =>
          end(
            waiter.wasListed && name === 'act' && provider === (step.provider ?? provider),
            `${provider}/${name}`,
          ),
        (error) => {
          const code = error instanceof CapabilityError && error.code;
          end(
            (code === 'cancelled' && signal.aborted && error.cause === signal.reason) ||
              (code === 'capability_lost' && world.isClosing),
            `${error}`,
          );
        },
      );
  }

  abortOldest(): boolean {
    const [oldest] = this.#waiting;
    oldest?.abort.abort();
    return oldest !== undefined;
  }

  check(): void {
    for (const { wasListed, abort } of this.#waiting) {
      if (wasListed || abort.signal.aborted || this.#world.isClosing)
        this.#world.flag('registrations', 'waitForTool goes on waiting, with nothing to wait for');
    }
  }

  #look(): void {
    for (const waiter of this.#waiting) {
      const { provider, session } = waiter.step;
      waiter.wasListed ||= this.#world.host
        .tools({ sessionId: session })
        .some((tool) => tool.provider === (provider ?? tool.provider));
    }
  }
}
