import { Dice } from './dice.js';
import { forge } from './forgeries.js';
import { RoguePeer } from './peers.js';
import { sampleOfSchema } from './samples.js';
import type { Simulation } from './simulation.js';
import type { Step, StepOf } from './transcript.js';
import { WatchedCall } from './watched-call.js';

const DRAIN_MS = 1_000;
const SLEEP_MS = 60_000;
const GARBAGE = new Uint8Array([0xff, 0x00, 0x7b]);

function startCall(sim: Simulation, step: StepOf<'call'>): boolean {
  const peer = sim.peers.get(step.provider);
  if (sim.calls.has(step.call) || !peer || (peer.link === 'gone' && sim.shutdown === 'no')) return false;
  const dice = new Dice(step.seed ?? 0);
  const own =
    step.seed === undefined ? [] : sim.host.tools().filter(({ provider }) => provider === step.provider);
  const {
    name,
    readOnly = false,
    inputSchema = {},
  } = own.length > 0
    ? dice.pick(own)
    : step.traits.includes('read_only')
      ? { name: 'look', readOnly: true }
      : { name: 'act' };
  const call = new WatchedCall(sim, step, readOnly);
  sim.calls.set(step.call, call);
  if (sim.shutdown !== 'no') call.tell({ type: 'refused', code: 'capability_lost' });
  call.start(name, sampleOfSchema(inputSchema, dice));
  return true;
}

function onCall(sim: Simulation, step: Exclude<Extract<Step, { call: number }>, { do: 'call' }>): boolean {
  const call = sim.calls.get(step.call);
  if (!call) return false;
  switch (step.do) {
    case 'rule': {
      const { rule } = call;
      rule?.();
      return rule !== undefined;
    }
    case 'cancel':
      return call.cancel();
    case 'answer': {
      const prompt = call.prompts.at(-1 - step.prompt);
      prompt?.(step.with, step.seed ?? 0);
      return prompt !== undefined;
    }
    case 'consume': {
      const { consume } = call;
      consume?.(step.fail);
      return consume !== undefined;
    }
    case 'expire': {
      const timer = sim.clock.pending(step.timer).find((one) => call.owns(one));
      if (!timer) return false;
      call.tell({ type: 'timer', timer: step.timer });
      sim.clock.fire(timer);
      return true;
    }
    case 'tool':
      return call.run?.act(step.act) ?? false;
    case 'forge': {
      const rogue = sim.peers.get('b');
      if (!(rogue instanceof RoguePeer) || !call.invocationId) return false;
      // It lands at once, so that what the forger knew of the call still holds.
      const sent = rogue.send(forge(step.frame, call.invocationId, call.model, sim.limits));
      while (rogue.sockets[0]?.deliver('host'));
      return sent;
    }
  }
}

function tick(sim: Simulation, { on, timer: purpose }: StepOf<'tick'>): boolean {
  const peer = sim.peers.get(on);
  const clock = on === 'host' ? sim.clock : peer?.clock;
  const timers = clock?.pending(purpose) ?? [];
  if (!clock || timers.length === 0) return false;
  if (purpose === 'resume_grace') for (const one of peer ? [peer] : sim.peers.values()) one.mayBeLost = true;
  if (purpose === 'heartbeat')
    for (const { watches } of peer ? [peer] : sim.peers.values())
      for (const watch of watches) watch.beat(peer ? 'provider' : 'host');
  // Which calls that timer drops cannot be seen, so none is looked for any longer.
  if (purpose === 'reattach') peer?.unreleased.clear();
  if (purpose === 'drain') sim.expectShutdown();
  // Withdrawal timers cannot be told apart from outside, so they expire together.
  const together = purpose === 'withdrawal' && !peer;
  if (together) for (const call of sim.calls.values()) call.tell({ type: 'timer', timer: purpose });
  for (const timer of together ? timers : timers.slice(0, 1))
    if (clock.pending(purpose).includes(timer)) clock.fire(timer);
  return true;
}

function onPeer(
  sim: Simulation,
  step: Exclude<Extract<Step, { provider: string }>, { do: 'call' }>,
): boolean {
  const peer = sim.peers.get(step.provider);
  if (!peer) return false;
  switch (step.do) {
    case 'deliver':
      return peer.sockets[step.age]?.deliver(step.to) ?? false;
    case 'cut': {
      const [socket] = peer.sockets;
      // Without heartbeats, nothing would ever tell the host of a rogue's half-open socket.
      socket?.cut(peer instanceof RoguePeer ? 'both' : step.noticedBy);
      return socket !== undefined;
    }
    case 'republish':
      return peer.republish();
    case 'restart':
      peer.mayBeLost = true;
      if (peer instanceof RoguePeer || !step.clean) for (const socket of peer.sockets) socket.cut('both');
      peer.stop();
      peer.start();
      return true;
  }
}

function shutDown(sim: Simulation, drain: boolean): boolean {
  if (sim.shutdown === 'no') sim.shutdown = 'begun';
  else if (drain) return false;
  if (!drain) sim.expectShutdown();
  void sim.host.close({ drainMs: drain ? DRAIN_MS : 0 }).then(() => {
    sim.shutdown = 'done';
  });
  return true;
}

function act(sim: Simulation, step: Exclude<Step, { do: 'deliver_all' }>): boolean {
  if (step.do === 'call') return startCall(sim, step);
  if ('call' in step) return onCall(sim, step);
  if ('provider' in step) return onPeer(sim, step);
  switch (step.do) {
    case 'tick':
      return tick(sim, step);
    case 'garble': {
      const rogue = sim.peers.get('b');
      return rogue instanceof RoguePeer && rogue.send(GARBAGE);
    }
    case 'sleep':
      sim.clock.stall(SLEEP_MS);
      return true;
    case 'shutdown':
      return shutDown(sim, step.drain);
  }
}

function narrate(sim: Simulation, step: Step): void {
  const { do: verb, ...details } = step;
  const actor =
    'on' in step
      ? step.on
      : verb === 'tool'
        ? sim.calls.get(step.call)?.step.provider
        : verb === 'forge' || verb === 'garble'
          ? 'b'
          : undefined;
  const where =
    actor ?? (verb !== 'call' && 'provider' in step ? step.provider : verb === 'expire' ? 'host' : 'caller');
  const text = [
    verb,
    ...Object.entries(details).map(
      ([name, value]) => `${name} ${Array.isArray(value) ? `[${value.join(', ')}]` : value}`,
    ),
  ];
  sim.trace?.push({ from: where, to: where, text: text.join(', ') });
}

/** Takes one step and checks the invariants. A step that cannot be taken just now does nothing, and gives false. */
export function perform(sim: Simulation, step: Step): false | Promise<unknown> {
  if (step.do === 'deliver_all') {
    const isQuiet = [...sim.peers.values()].every(({ sockets }) =>
      sockets.every((socket) => socket.held('host') + socket.held('provider') === 0),
    );
    return !isQuiet && sim.deliverAll();
  }
  const told = sim.trace?.length ?? 0;
  if (sim.trace && step.do !== 'deliver') narrate(sim, step);
  if (act(sim, step)) return sim.check();
  sim.trace?.splice(told);
  return false;
}
