// The entry of the bundle: sets one finder on the code that it was bundled with.
import { explore } from 'capbroker/testkit';
import { search } from '../../packages/testkit/src/fuzz/fuzz.js';
import { say, startRun, takeReached } from './switches.js';

const [finder, seed, runs] = process.argv.slice(2);

async function find(): Promise<{ invariant: string; message: string; run?: number } | undefined> {
  if (finder === 'explorer') return explore({ calls: 1 }).failures[0];
  // This is `fuzz` without the replaying and shrinking of what it finds.
  const report = await search({
    seed: Number(seed),
    runs: Number(runs),
    onProgress() {
      startRun();
      say({ is: 'alive' });
    },
  });
  return report.found && { ...report.found.violation, run: report.runs };
}

const found = await find();
say(
  found
    ? { is: 'failed', invariant: found.invariant, message: found.message.slice(0, 300), run: found.run }
    : { is: 'passed', reached: takeReached() },
);
// A mutant may have left something running.
process.exit(0);
