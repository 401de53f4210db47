import { type ChildProcess, fork } from 'node:child_process';
import { takesPart } from './pairings.js';
import { workloads } from './workloads.js';

export interface Plan {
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
      // Round 0 warms each system up, and is not counted.
      for (let round = 0; round <= plan.rounds; round++) {
        for (const [name, child] of round % 2 ? entrants.toReversed() : entrants) {
          child.send({ workload, ms: round === 0 ? 3 * plan.ms : plan.ms });
          const sample = await reply(name, child);
          if (round > 0) bySystem.get(name)?.push(sample);
        }
      }
      samples.set(workload, bySystem);
    }
  } finally {
    for (const child of callers.values()) if (child.connected) child.disconnect();
  }
  return samples;
}
