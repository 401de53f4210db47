import type { ProviderHealth } from 'capbroker/host';
import type { PortLike } from '#protocol';
import type { SimulatedLink } from '../../simulated-link.js';
import type { AppCall } from './call.js';
import { Process } from './process.js';
import type { StepOf } from './transcript.js';

/** The host's end of a socket, as the port of a process that exits when that closes. */
function portOf(socket: SimulatedLink, exit: () => void): PortLike {
  const listeners = new Map<string, (event: unknown) => void>();
  socket.hostEnd.listen({
    message: (bytes) => listeners.get('message')?.(bytes),
    closed() {
      exit();
      listeners.get('close')?.(undefined);
    },
  });
  return {
    on: (event: string, listener: (event: unknown) => void) => listeners.set(event, listener),
    postMessage: (message) => message instanceof Uint8Array && socket.hostEnd.send(message),
    close: () => socket.cut(),
  };
}

/** A process that the host starts, and starts again, through `host.supervise`. */
export class Kept extends Process {
  #next: StepOf<'start'>['how'] = 'same';
  #state: 'unstarted' | 'kept' | 'failed' | 'removed' = 'unstarted';
  #isHanging = false;
  #hangsUntil = 0;
  #restarts = 0;
  /** Lives whose `stop` has not been called. */
  #unstopped = 0;

  override get isIdle(): boolean {
    return super.isIdle && this.#unstopped === 0 && !this.#isHanging;
  }

  get health(): ProviderHealth | undefined {
    return this.world.host.health().find(({ name }) => name === 'kept');
  }

  override start(how: StepOf<'start'>['how']): boolean {
    const { host, clock, setup, isClosing } = this.world;
    if (this.#state === 'unstarted' || (this.#state !== 'kept' && how === 'changed')) {
      // Its name is free only once the calls of its last life have ended.

      if (isClosing || this.isHeld || this.#hasCalls(() => true)) return false;
      [this.#state, this.#next, this.#restarts] = ['kept', 'same', 0];
      const start = ({ signal }: { signal: AbortSignal }) => this.#begin(signal);
      this.track(host.supervise({ name: 'kept', restart: setup.restart, start })).then(
        (joined) => {
          this.joined = joined;
        },
        (error) => {
          this.#state = 'removed';
          if (!this.world.isClosing) this.world.flag('registrations', `supervise failed: ${error}`);
        },
      );
      return true;
    }
    const timer = this.#isHanging
      ? clock.pending('startup').find(({ dueAt }) => dueAt === this.#hangsUntil)
      : clock.pending('restart')[0];
    if (!timer) return false;
    if (this.#isHanging) this.world.expectLog('startupMs');
    else {
      const most = Math.min(30_000, 100 * 2 ** this.#restarts++);
      if (timer.ms < most / 2 || timer.ms > most)
        this.world.flag(
          'timer',
          `restart ${this.#restarts} came after ${timer.ms} ms, not ${most / 2} to ${most}`,
        );
    }
    this.#next = how;
    clock.fire(timer);
    return true;
  }

  /** A life that is still starting is left to finish, unless the host is done with it. */
  override stop(clean: boolean): boolean {
    if (!this.isRunning || this.isStarting) return false;
    if (this.#state === 'kept' && (clean || !this.world.setup.restart)) this.#state = 'failed';
    return super.stop(clean);
  }

  override remove(): boolean {
    if (!this.joined) return false;
    this.#state = 'removed';
    for (const call of this.world.calls.values()) if (call.isWaiting) call.interrupt('lost');
    return super.remove();
  }

  override check(): void {
    super.check();
    const states = {
      kept: this.isRunning ? 'up' : 'restarting',
      failed: 'failed',
      unstarted: undefined,
      removed: undefined,
    };
    const due = states[this.#state];
    const { health, world } = this;
    world.expect('registrations', 'the health of kept', health?.state, due);
    if (health && Boolean(health.reason) === (due === 'up'))
      world.flag('registrations', `kept is ${due}, and its reason is "${health.reason}"`);
    // A life is over, and the next is planned, only once its calls have ended.
    if (this.#hasCalls(({ isDoomed }) => isDoomed)) return;
    const restarts = world.clock.pending('restart').length + Number(this.#isHanging);
    if (due === 'restarting' && !/code 3|would not start|startupMs/.test(`${health?.reason}`))
      world.flag('registrations', `"${health?.reason}" does not say how kept ended`);
    world.expect('timer', 'the restarts under way', restarts, Number(due === 'restarting'));
    world.expect(
      'nothing-left',
      'the lives of kept that were not stopped',
      this.#unstopped,
      Number(this.isRunning),
    );
  }

  #hasCalls(counts: (call: AppCall) => boolean): boolean {
    return [...this.world.calls.values()].some(
      (call) => call.provider === 'kept' && !call.outcome && counts(call),
    );
  }

  async #begin(signal: AbortSignal) {
    const { world } = this;
    if (this.#next === 'fails') {
      world.expectLog('it would not start');
      throw new Error('it would not start');
    }
    if (this.#next === 'hangs') {
      this.#isHanging = true;
      this.#hangsUntil = world.clock.now() + world.limits.startupMs;
      await new Promise((resolve) => signal.addEventListener('abort', resolve));
      this.#isHanging = false;
      throw signal.reason;
    }
    if (this.#next === 'changed') this.editions++;
    const socket = this.openSocket(false, 'cbor');
    let exit = () => {};
    const exited = new Promise<number>((resolve) => {
      exit = () => resolve(3);
    });
    let isStopped = false;
    const stop = () => {
      if (isStopped) world.flag('nothing-left', 'one life of kept was stopped twice');
      isStopped = true;
      this.#unstopped--;
      exit();
    };
    this.#unstopped++;
    this.live({ name: 'alias', channel: socket.providerEnd });
    return { port: portOf(socket, exit), exited, stop };
  }
}
