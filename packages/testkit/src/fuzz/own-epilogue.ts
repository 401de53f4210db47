import { type CallOptions, createHost, type Host } from 'capbroker/host';
import { connectProvider, type Tool } from 'capbroker/provider';
import { type Answer, CapabilityError, type Form } from '#protocol';
import { ManualClock } from '../manual-clock.js';
import { settle } from '../settle.js';
import { Dice } from './dice.js';
import { providerNameOf } from './own-code.js';
import { describeThrow, MOST_READS, OwnRun } from './own-run.js';
import type { Own } from './own-setting.js';
import { sampleOfFields } from './samples.js';
import type { Simulation } from './simulation.js';

const TRIES = 20;

/** A yes, where a field asks for one. */
function accept({ fields }: Form): Answer {
  for (let seed = 0; seed < TRIES; seed++) {
    const values = sampleOfFields(fields, new Dice(seed));
    const yeses = fields.flatMap(({ kind, name }) => (kind === 'boolean' ? [[name, true]] : []));
    if (values) return { action: 'accept', values: { ...values, ...Object.fromEntries(yeses) } };
  }
  return { action: 'decline' };
}

/** A consumer that gives up on a stream which may never end. */
function takeSome(): () => void {
  let taken = 0;
  return () => {
    if (++taken > MOST_READS) throw new Error('that is enough of it');
  };
}

/** The same tools on a host where nothing goes wrong. */
async function calmHost(sim: Simulation, own: Own): Promise<Host> {
  const { scheduleTimeout, now } = new ManualClock();
  const host = createHost({
    scheduleTimeout,
    now,
    policy: (call) => own.host.decide(call) ?? 'allow',
    onPermission: () => ({ decision: 'allow' }),
    onInteraction: accept,
  });
  const onBug = (message: string, kind: string) => sim.flag('tool-bug', message, kind);
  const tools = own.tools.map(
    (tool): Tool => ({
      ...tool,
      run: (args, ctx) => new OwnRun('a later call', tool, args, ctx, own.work, onBug).result,
    }),
  );
  await connectProvider({ host, name: providerNameOf(own.code), tools, scheduleTimeout, now });
  return host;
}

/** Waits for `task`, for as long as the user's code keeps getting further. */
async function watch(sim: Simulation, { work }: Own, task: () => unknown): Promise<void> {
  let isDone = false;
  void (async () => task())()
    .catch((error) => sim.flag('after-run', `afterRun ${describeThrow(error)}`))
    .then(() => {
      isDone = true;
      work.changed();
    });
  for (await settle(); !isDone && !sim.violation; await settle()) {
    const { ms } = work.patience;
    if (work.isBusy) await sim.awaitOwnWork();
    else if (!(await work.nextChange(ms)))
      sim.flag('after-run', `afterRun had not settled after ${ms / 1000} s`);
  }
}

/**
 * Runs the user's `afterRun`. Then it calls again each tool whose call did not end well, so that what one leaks is
 * found in the run that leaked it.
 */
export async function playEpilogue(sim: Simulation, own: Own): Promise<void> {
  const troubled = [...sim.calls.values()].filter(({ run, wentWell }) => run && !wentWell);
  const again = new Map(
    troubled.flatMap(({ made }) =>
      made?.isOwn && !sim.isEndless(made.tool) ? [[made.tool, made.args] as const] : [],
    ),
  );
  if (!own.code.afterRun && again.size === 0) return;
  const host = await calmHost(sim, own);
  const say = (from: string, to: string, text: string) =>
    sim.violation ?? sim.trace?.push({ from, to, text });
  const made: Promise<unknown>[] = [];
  // Its own promise, so that a rejection which `afterRun` drops is one that nothing caught.
  const call = async (name: string, args: unknown = {}, options?: CallOptions) => {
    say('caller', 'host', `a later call of ${name}, with every form accepted`);
    const outcome = host.call(name, args, options);
    const told = outcome.then(
      () => say('host', 'caller', 'settle result'),
      (error) => say('host', 'caller', `settle ${error instanceof CapabilityError ? error.code : error}`),
    );
    made.push(told);
    return outcome;
  };
  await watch(sim, own, async () => {
    await own.code.afterRun?.({ call: (name, args) => call(name, args) });
    await Promise.all(made);
  });
  for (const [name, args] of again)
    if (!sim.violation)
      await watch(sim, own, () => call(name, args, { onChunk: takeSome() }).catch(() => {}));
  void host.close();
  await settle();
}
