import { messageOf } from '#protocol';
import { settle } from '../settle.js';
import { prepare } from './own-code.js';
import { playEpilogue } from './own-epilogue.js';
import { HonestPeer, RoguePeer } from './peers.js';
import { perform } from './perform.js';
import { Simulation, type SimulationOptions } from './simulation.js';
import { watchStrays } from './strays.js';
import type { Setup, Step } from './transcript.js';

/** Each round of healing does all that can be done, so an honest call needs only a few for each form and chunk. */
const MOST_ROUNDS = 5_000;
/** How often the links' timers may be fired with nothing coming of it. A half-open socket takes four beats. */
const MOST_IDLE_ROUNDS = 12;

const CLOCKS = ['host', 'a', 'b'] as const;

async function performAll(sim: Simulation, steps: readonly Step[]): Promise<boolean> {
  let moved = false;
  for (const step of steps) {
    const taking = !sim.violation && perform(sim, step);
    if (taking) await taking;
    moved ||= taking !== false;
  }
  return moved;
}

const ticks = (...timers: Extract<Step, { do: 'tick' }>['timer'][]): Step[] =>
  timers.flatMap((timer) => CLOCKS.map((on): Step => ({ do: 'tick', on, timer })));

async function boot(sim: Simulation): Promise<void> {
  for (const peer of sim.peers.values()) peer.start();
  const sdk = [...sim.peers.values()].filter((peer) => peer instanceof HonestPeer);
  // Compiling a JSON Schema loads a module the first time, which takes real turns of the event loop.
  while (!sim.violation && sdk.some((peer) => peer.isRunning && !peer.provider && peer.link === 'gone')) {
    await settle();
    if ((await sim.deliverAll()) && !sim.own) break;
  }
  for (const { provider, failure } of sdk) {
    const [refused] = provider?.refused ?? [];
    if (refused) sim.flag('tool-bug', `tool "${refused.name}" was refused: ${refused.reason}`);
    if (!provider)
      sim.flag(sim.own ? 'tool-bug' : 'resume', `the provider could not start: ${messageOf(failure)}`);
  }
  sim.trace?.splice(0, sim.violation ? 0 : Infinity);
}

/** What people, callers and tools do when nothing is going wrong. Only a rogue's calls are left to time out. */
function cooperation(sim: Simulation): Step[] {
  return [...sim.calls.values()].flatMap(
    ({ step: { call, provider }, outcome, prompts, consume, rule, run }): Step[] => {
      // A tool that ignored its signal returns in the end, and only then is its fate known.
      const late: Step[] = run?.signal.aborted && !run.finished ? [{ do: 'tool', call, act: 'return' }] : [];
      if (outcome && prompts.length === 0 && !consume && !rule) return late;
      const steps: Step[] = [
        { do: 'rule', call },
        { do: 'answer', call, prompt: 0, with: 'accept' },
        { do: 'consume', call, fail: false },
      ];
      // A tool that waits for its answers shows up a form that never opens.
      if (outcome || run?.isAsking) return steps;
      return [
        ...steps,
        sim.peers.get(provider) instanceof RoguePeer
          ? { do: 'expire', call, timer: 'execution' }
          : { do: 'tool', call, act: 'return' },
      ];
    },
  );
}

/** What is still unfinished, if anything. */
function unended(sim: Simulation): string | undefined {
  for (const { step, outcome, model, run } of sim.calls.values()) {
    if (!outcome) return `call ${step.call} never ends`;
    if (model.owedFrames.length > 0)
      return `the host never sends "${model.owedFrames[0]}" for call ${step.call}`;
    if (run && !run.finished && !run.signal.aborted && sim.shutdown === 'no')
      return `the tool of call ${step.call} is never told to stop`;
  }
  if (sim.shutdown !== 'no') return sim.shutdown === 'done' ? undefined : 'host.close() never resolves';
  for (const { name, link, tap } of sim.peers.values()) {
    if (link !== 'up') return `provider ${name} never comes back`;
    if (tap.unreleased > 0) return `a replaced registration of ${name} is never released`;
  }
  return undefined;
}

function unreleased(sim: Simulation): string | undefined {
  for (const peer of sim.shutdown === 'no' ? sim.peers.values() : []) {
    if (!(peer instanceof HonestPeer)) continue;
    const [call] = peer.unreleased;
    if (call) return `provider ${peer.name} is never released from call ${call}`;
    if (peer.clock.pending('reattach').length > 0)
      return `provider ${peer.name} still holds calls, under a timer`;
  }
  return undefined;
}

const unfinished = (sim: Simulation) => unended(sim) ?? unreleased(sim);

/** False if it has nothing to do, or may be waiting for a call that a broken link holds up. */
async function letOwnCodeWork(sim: Simulation): Promise<boolean> {
  const { own } = sim;
  if (!own) return false;
  const endless = [...sim.calls.values()].filter(
    ({ made, run, outcome }) => run && !outcome && made && sim.isEndless(made.tool),
  );
  if (
    await performAll(
      sim,
      endless.map(({ step: { call } }) => ({ do: 'cancel', call })),
    )
  )
    return true;
  if (own.host.unanswered.size > 0) {
    const waiting = (await own.host.awaitAnswer()) ? [] : [...own.host.unanswered];
    const calls = waiting.flatMap((id) => sim.callsById.get(id)?.step.call ?? []);
    await performAll(
      sim,
      calls.map((call) => ({ do: 'cancel', call })),
    );
  } else if (own.work.isBusy && sim.peers.get('a')?.isConnected) await sim.awaitOwnWork();
  else return false;
  await sim.check();
  return true;
}

/** The faults stop. Everything must now end well, and with no timeout of an honest call. */
async function heal(sim: Simulation): Promise<void> {
  let idleRounds = 0;
  for (let round = 0; !sim.violation && unfinished(sim); round++) {
    if (round > MOST_ROUNDS || idleRounds > MOST_IDLE_ROUNDS)
      sim.flag(unended(sim) ? 'calls-end' : 'released', unfinished(sim) ?? '');
    if (await performAll(sim, [{ do: 'deliver_all' }, ...cooperation(sim)])) {
      idleRounds = 0;
      continue;
    }
    if (await performAll(sim, ticks('flush'))) continue;
    if (await letOwnCodeWork(sim)) continue;
    for (const peer of sim.peers.values()) if (!peer.isRunning && sim.shutdown === 'no') peer.start();
    await sim.check();
    await sim.deliverAll();
    idleRounds++;
    if (!unfinished(sim)) return;
    for (const step of ticks('reconnect', 'heartbeat', 'heartbeat'))
      await performAll(sim, [step, { do: 'deliver_all' }]);
    await performAll(sim, ticks('handshake'));
    // A closing host takes no new provider, so the calls of one that has died can only be cancelled.
    if (idleRounds > MOST_IDLE_ROUNDS / 2 && [...sim.peers.values()].some(({ mayBeLost }) => mayBeLost))
      await performAll(sim, ticks('drain'));
  }
}

async function tearDown(sim: Simulation): Promise<void> {
  sim.trace?.push({ from: 'caller', to: 'caller', text: 'everything is closed' });
  await performAll(sim, [{ do: 'shutdown', drain: false }]);
  for (const peer of sim.peers.values()) peer.stop();
  await sim.check();
  for (const { step, run } of sim.calls.values()) {
    if (run && !run.finished && !run.signal.aborted)
      sim.flag('nothing-left', `the tool of call ${step.call} was never told to stop`);
    run?.act('throw');
  }
  for (const peer of sim.peers.values()) for (const socket of peer.sockets) socket.cut('both');
  await sim.check();
  while (sim.own?.work.isBusy && !sim.violation) await sim.awaitOwnWork();
  const timers = [sim.clock, ...[...sim.peers.values()].map(({ clock }) => clock)].flatMap((clock) =>
    clock.pending(),
  );
  const stats = sim.host.stats();
  if (sim.shutdown !== 'done') sim.flag('nothing-left', 'host.close() never resolves');
  if (timers.length > 0)
    sim.flag('nothing-left', `timers are left: ${timers.map(({ purpose }) => purpose).join(', ')}`);
  if (Object.values(stats).some((count) => count !== 0))
    sim.flag('nothing-left', `host.stats() is ${JSON.stringify(stats)}`);
}

/** One whole run: start, let `drive` take steps, stop the faults, and close. */
export async function simulate(
  setup: Setup,
  options: SimulationOptions,
  drive: (sim: Simulation) => Promise<unknown>,
): Promise<Simulation> {
  if (options.code?.beforeRun) await prepare(options.code, options.isReplay ?? false);
  const sim = new Simulation(setup, options);
  const unwatch = watchStrays((message) => sim.flag(sim.own ? 'tool-bug' : 'nothing-left', message));
  try {
    await boot(sim);
    if (!sim.violation) await drive(sim);
    if (!sim.violation) sim.trace?.push({ from: 'caller', to: 'caller', text: 'the faults stop' });
    await heal(sim);
    const told = sim.violation ? sim.trace?.length : undefined;
    await tearDown(sim);
    if (told !== undefined) sim.trace?.splice(told);
    if (sim.own && !sim.violation) await playEpilogue(sim, sim.own);
  } catch (error) {
    sim.flag('true-account', `the host threw: ${messageOf(error)}`);
  } finally {
    unwatch();
  }
  return sim;
}

export function simulateSteps(
  setup: Setup,
  steps: readonly Step[],
  options: SimulationOptions,
): Promise<Simulation> {
  return simulate(setup, options, (sim) => performAll(sim, steps));
}
