import { setTimeout as sleep } from 'node:timers/promises';

export function percentile(samples: readonly number[], share: number): number {
  return (
    samples.toSorted((one, other) => one - other)[Math.max(0, Math.ceil(samples.length * share) - 1)] ??
    Number.NaN
  );
}

export const median = (samples: readonly number[]) => percentile(samples, 0.5);

/** Half the range between the quartiles, as a share of the median. */
export function spread(samples: readonly number[]): number {
  return (percentile(samples, 0.75) - percentile(samples, 0.25)) / 2 / median(samples);
}

export async function heapAfterCollecting(): Promise<number> {
  if (!globalThis.gc) throw new Error('Run Node with --expose-gc.');
  // Lets acknowledgements and finalizers go through, so that only what stays is counted.
  for (let round = 0; round < 2; round++) {
    await sleep(25);
    globalThis.gc();
  }
  return process.memoryUsage().heapUsed;
}

export function figure(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: value < 10 ? 2 : 3 });
}

export function markdownTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const all = [head, ...rows];
  const widths = head.map((_, at) => Math.max(...all.map((row) => row[at]?.length ?? 0)));
  const line = (cells: readonly string[]) =>
    `| ${widths.map((width, at) => (cells[at] ?? '').padEnd(width)).join(' | ')} |\n`;
  return [line(head), line(widths.map((width) => '-'.repeat(width))), ...rows.map(line)].join('');
}
