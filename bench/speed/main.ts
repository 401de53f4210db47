import { writeFile } from 'node:fs/promises';
import { availableParallelism, cpus } from 'node:os';
import { InvalidArgumentError, Option, program } from 'commander';
import { chart } from './chart.js';
import { compare } from './compare.js';
import { scaleTables } from './scale.js';
import { systems } from './systems.js';
import { comparisonTables } from './tables.js';
import { workloads } from './workloads.js';

const parts = [...Object.keys(workloads), 'scale'];

function positive(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1.');
}

const flags = program
  .name('npm run bench --')
  .addOption(new Option('--only <parts...>', 'what to measure').choices(parts).default(parts, 'all'))
  .addOption(
    new Option('--systems <names...>', 'whom to measure')
      .choices(Object.keys(systems))
      .default(Object.keys(systems), 'all'),
  )
  .option('--rounds <count>', 'samples of each figure', positive, 7)
  .option('--ms <time>', 'the length of each sample', positive, 400)
  .option('--chart <file>', 'write the ratios as an SVG chart')
  .parse()
  .opts<{ only: string[]; systems: string[]; rounds: number; ms: number; chart?: string }>();

console.log(
  `Node ${process.versions.node} on ${process.platform}, ${availableParallelism()} cores of ${cpus()[0]?.model}.\n`,
);
const plan = { ...flags, workloads: flags.only.filter((part) => part !== 'scale') };
if (plan.workloads.length > 0) {
  const samples = await compare(plan, (title) => console.error(`Measuring ${title}`));
  console.log(comparisonTables(samples, plan.systems));
  if (flags.chart) await writeFile(flags.chart, chart(samples, plan.systems));
}
if (flags.only.includes('scale')) console.log(await scaleTables(flags.rounds, flags.ms));
