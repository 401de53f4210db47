import { type ChildProcess, fork } from 'node:child_process';
import { takesPart } from './pairings.js';
import { workloads } from './workloads.js';

interface Plan {
  readonly systems: readonly string[];
  readonly workloads: readonly string[];
  readonly rounds: number;
  readonly ms: number;
}

/** Samples by workload, then by system. */
export type Samples = Map<string, Map<string, number[]>>;

function reply(name: string, child: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) => {
    const died = () => reject(new Error(`${name} stopped.`));
    child.once('exit', died).once('message', (value) => {
      child.off('exit', died);
      resolve(Number(value));
    });
  });
}

function sample(name: string, child: ChildProcess, workload: string, ms: number): Promise<number> {
  child.send({ workload, ms });
  return reply(name, child);
}

const WARM_MS = 1_200;
/** V8 compiles a path only after thousands of calls, and a slow system takes longer to make as many. */
const WARM_CALLS = 10_000;
const MOST_WARM_TURNS = 6;

async function warmUp(workload: string, turn: () => Promise<number>): Promise<void> {
  const { unit } = workloads[workload] ?? {};
  for (let turns = 0, calls = 0; turns < MOST_WARM_TURNS && calls < WARM_CALLS; turns++) {
    const found = await turn();
    if (unit !== '/s') return;
    calls += (found * WARM_MS) / 1000;
  }
}

/** Every system takes its turn within each round, so that a busy moment on the machine falls on all alike. */
export async function compare(plan: Plan, onProgress: (text: string) => void): Promise<Samples> {
  const callers = new Map<string, ChildProcess>();
  const samples: Samples = new Map();
  try {
    for (const name of plan.systems.filter((one) => plan.workloads.some((work) => takesPart(one, work)))) {
      const child = fork(new URL('side.js', import.meta.url), [name, 'caller'], {
        execArgv: [...process.execArgv, '--expose-gc'],
      });
      callers.set(name, child);
      await reply(name, child);
    }
    for (const workload of plan.workloads) {
      const entrants = [...callers].filter(([name]) => takesPart(name, workload));
      const bySystem = new Map(entrants.map(([name]): [string, number[]] => [name, []]));
      onProgress(workloads[workload]?.title ?? workload);
      for (const [name, child] of entrants)
        await warmUp(workload, () => sample(name, child, workload, WARM_MS));
      for (let round = 0; round < plan.rounds; round++) {
        for (const [name, child] of round % 2 ? entrants : entrants.toReversed())
          bySystem.get(name)?.push(await sample(name, child, workload, plan.ms));
      }
      samples.set(workload, bySystem);
    }
  } finally {
    for (const child of callers.values()) if (child.connected) child.disconnect();
  }
  return samples;
}
