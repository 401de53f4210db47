import { type ChildProcess, fork } from 'node:child_process';
import { figure, markdownTable, median, spread } from './measure.js';
import { BASELINE } from './systems.js';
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
    for (const name of plan.systems) {
      const child = fork(new URL('side.js', import.meta.url), [name, 'caller'], {
        execArgv: [...process.execArgv, '--expose-gc'],
      });
      callers.set(name, child);
      await reply(name, child);
    }
    for (const workload of plan.workloads) {
      const bySystem = new Map(plan.systems.map((name) => [name, [] as number[]]));
      onProgress(workloads[workload]?.title ?? workload);
      // Round 0 warms each system up, and is not counted.
      for (let round = 0; round <= plan.rounds; round++) {
        const order = [...callers];
        for (const [name, child] of round % 2 ? order.reverse() : order) {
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

/** How many times better than the baseline a system did. NaN if either was not run. */
export function advantage(samples: Samples, workload: string, system: string): number {
  const of = (name: string) => median(samples.get(workload)?.get(name) ?? []);
  return workloads[workload]?.lowerIsBetter ? of(BASELINE) / of(system) : of(system) / of(BASELINE);
}

export function comparisonTables(samples: Samples, systems: readonly string[]): string {
  const ours = systems.filter((name) => name.startsWith('capbroker'));
  const figures = [...samples].map(([workload, bySystem]) => [
    `${workloads[workload]?.title} (${workloads[workload]?.unit})`,
    ...[...bySystem.values()].map(
      (values) => `${figure(median(values))} ±${Math.round(100 * spread(values))}%`,
    ),
  ]);
  const ratios = [...samples.keys()].map((workload) => {
    const { title = '', target } = workloads[workload] ?? {};
    const cells = ours
      .map((name) => advantage(samples, workload, name))
      .map((times) => `${figure(times)}×${times < (target ?? 0) ? ' (missed)' : ''}`);
    return [title, target ? `${target}×` : '', ...cells];
  });
  const against = systems.includes(BASELINE)
    ? `\n${markdownTable([`times better than ${BASELINE}`, 'target', ...ours], ratios)}`
    : '';
  return markdownTable(['work', ...systems], figures) + against;
}
