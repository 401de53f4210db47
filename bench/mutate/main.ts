// Plants each fault in turn, and reports whether the explorer or the fuzzer finds it.
import { parseArgs } from 'node:util';
import { messageOf } from '#protocol';
import { faults } from './faults/index.js';
import { type Effort, type Findings, trial } from './trial.js';

const USAGE = 'Usage: npm run mutate -- [--only NAME]... [--seed N] [--runs N]';

function readArguments() {
  const { values } = parseArgs({
    options: {
      only: { type: 'string', multiple: true },
      seed: { type: 'string', default: '1' },
      runs: { type: 'string', default: '500' },
    },
  });
  const { only } = values;
  const effort: Effort = { seed: Number(values.seed), runs: Number(values.runs) };
  if (!Number.isSafeInteger(effort.seed) || !Number.isSafeInteger(effort.runs) || effort.runs < 1)
    throw new Error('--seed and --runs take whole numbers, --runs from 1.');
  const unknown = only?.find((name) => !faults.some((fault) => fault.name === name));
  if (unknown !== undefined)
    throw new Error(`No fault is called "${unknown}". The names are in bench/mutate/faults.`);
  return { effort, chosen: faults.filter(({ name }) => only?.includes(name) ?? true) };
}

function describe({ explorer, fuzzer, runs }: Findings): string {
  const catches = [explorer && `explorer: ${explorer}`, fuzzer && `fuzzer: ${fuzzer} at run ${runs}`];
  return catches.filter(Boolean).join(', ') || `SURVIVED ${runs} runs`;
}

async function mutate({ effort, chosen }: ReturnType<typeof readArguments>): Promise<boolean> {
  const clean = await trial(effort);
  if (clean.explorer || clean.fuzzer) {
    console.error(
      `The code fails with no fault planted (${describe(clean)}), so a catch would prove nothing.`,
    );
    return false;
  }
  console.log(`With no fault, the explorer and ${clean.runs} runs of seed ${effort.seed} pass.`);
  const width = Math.max(...chosen.map(({ name }) => name.length));
  const caught: Findings[] = [];
  for (const fault of chosen) {
    const findings = await trial(effort, fault).catch(messageOf);
    const isError = typeof findings === 'string';
    console.log(`${fault.name.padEnd(width)}  ${isError ? `ERROR ${findings}` : describe(findings)}`);
    if (!isError && (findings.explorer || findings.fuzzer)) caught.push(findings);
  }
  const by = (finder: 'explorer' | 'fuzzer') => caught.filter((findings) => findings[finder]).length;
  console.log(
    `Caught ${caught.length} of ${chosen.length}: ${by('fuzzer')} by the fuzzer, ${by('explorer')} by the explorer.`,
  );
  return caught.length === chosen.length;
}

let request: ReturnType<typeof readArguments> | undefined;
try {
  request = readArguments();
} catch (error) {
  console.error(`${messageOf(error)}\n${USAGE}`);
  process.exitCode = 2;
}
if (request) process.exitCode = (await mutate(request)) ? 0 : 1;
