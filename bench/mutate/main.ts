// Draws mutants of the source, and reports which of them the fuzzer or the explorer finds.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '#protocol';
import { bundle } from './bundle.js';
import { judge, measureReach, type Trial } from './judge.js';
import { AREAS, mutateAreas } from './mutants.js';
import { describeMutant, type Result, summarize } from './report.js';
import { readRequest, USAGE } from './request.js';
import { sample } from './sample.js';
import { trial } from './trial.js';

async function mutate(request: ReturnType<typeof readRequest>, folder: string): Promise<void> {
  const { wanted, earlier, only, seed, runs, tries, jobs, json } = request;
  const files = await mutateAreas(
    AREAS.filter((area) => [wanted, ...earlier].some(({ areas }) => areas.includes(area))),
  );
  const all = files.flatMap(({ mutants }) => [...mutants.values()]);
  const unknown = only?.find((id) => !all.some((mutant) => mutant.id === id));
  if (unknown !== undefined) throw new Error(`No mutant has the id "${unknown}". --list shows them.`);
  const chosen = only ? all.filter(({ id }) => only.includes(id)) : sample(all, wanted, earlier);
  const population = Object.fromEntries(
    wanted.areas.map((area) => [area, all.filter((mutant) => mutant.area === area).length]),
  );
  const sizes = Object.entries(population).map(([area, size]) => `${size} in ${area}`);
  console.error(`${chosen.length} mutants, out of ${sizes.join(', ')}.`);
  if (request.list) return console.log(chosen.map(describeMutant).join('\n'));

  const probe = await bundle(files, chosen, folder);
  const seeds = Array.from({ length: runs }, (_, run) => seed + run);
  const attempt: Trial = (...what) => trial(probe, ...what);
  const reach = await measureReach(chosen, seeds, attempt);
  const results: Result[] = [];
  const queue = chosen.values();
  const work = async () => {
    for (const mutant of queue) {
      const result = await judge(mutant, reach, tries, attempt);
      results.push(result);
      const { id, file, line, fate, detail } = result;
      console.error(
        `${results.length}/${chosen.length} ${id} ${file}:${line} ${fate} ${detail}`.slice(0, 160),
      );
      if (json) writeFileSync(json, `${JSON.stringify({ request, population, results }, null, 2)}\n`);
    }
  };
  await Promise.all(Array.from({ length: jobs }, work));
  console.log(summarize(results));
}

let request: ReturnType<typeof readRequest> | undefined;
try {
  request = readRequest(process.argv.slice(2));
} catch (error) {
  console.error(`${messageOf(error)}\n${USAGE}`);
  process.exitCode = 2;
}
if (request) {
  const folder = mkdtempSync(join(tmpdir(), 'capbroker-mutate-'));
  process
    .on('exit', () => rmSync(folder, { recursive: true, force: true }))
    .on('SIGINT', () => process.exit(130));
  await mutate(request, folder).catch((error) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  });
}
