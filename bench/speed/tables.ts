import type { Samples } from './compare.js';
import { figure, markdownTable, median, spread } from './measure.js';
import { isCommon, pairings } from './pairings.js';
import { BASELINE, peers } from './systems.js';
import { workloads } from './workloads.js';

/** How many times better than another a system did. NaN if either was not run. */
export function advantage(samples: Samples, workload: string, system: string, against = BASELINE): number {
  const of = (name: string) => median(samples.get(workload)?.get(name) ?? []);
  return workloads[workload]?.lowerIsBetter ? of(against) / of(system) : of(system) / of(against);
}

function cell(samples: Samples, workload: string, system: string, unit = ''): string {
  const values = samples.get(workload)?.get(system) ?? [];
  return `${figure(median(values))}${unit} ±${Math.round(100 * spread(values))}%`;
}

function peerTables(samples: Samples, systems: readonly string[]): string[] {
  const names = systems.filter((name) => name in peers);
  const common = [...samples.keys()].filter(isCommon);
  if (names.length === 0 || common.length === 0) return [];
  const figures = common.map((workload) => [
    `${workloads[workload]?.title} (${workloads[workload]?.unit})`,
    ...names.map((name) => cell(samples, workload, name)),
  ]);
  const ours = names.filter((name) => name.startsWith('capbroker'));
  const ratios = common.map((workload) => [
    workloads[workload]?.title ?? workload,
    ...ours.map((name) => `${figure(advantage(samples, workload, name))}×`),
  ]);
  const tables = [markdownTable(['work', ...names], figures)];
  if (!names.includes(BASELINE) || ours.length === 0) return tables;
  return [...tables, markdownTable([`times better than ${BASELINE}`, ...ours], ratios)];
}

function pairTable(samples: Samples): string[] {
  const rows = pairings.flatMap(({ title, workload, system, against }) => {
    const times = advantage(samples, workload, system, against);
    if (Number.isNaN(times)) return [];
    const [ours, theirs] = [system, against].map((name) =>
      cell(samples, workload, name, ` ${workloads[workload]?.unit}`),
    );
    return [[title, `${ours}`, `${against}: ${theirs}`, `${figure(times)}×`]];
  });
  return rows.length > 0 ? [markdownTable(['work', 'measured', 'against', 'times as good'], rows)] : [];
}

export const comparisonTables = (samples: Samples, systems: readonly string[]): string =>
  [...peerTables(samples, systems), ...pairTable(samples)].join('\n');
