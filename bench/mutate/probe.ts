// The entry of the bundle: sets one finder on the code that it was bundled with.
import { explore, fuzz } from 'capbroker/testkit';
import { say, startRun, takeReached } from './switches.js';

const [finder, seed, runs] = process.argv.slice(2);

async function find(): Promise<{ invariant: string; message: string; run?: number } | undefined> {
  if (finder === 'explorer') return explore({ calls: 1 }).failures[0];
  const report = await fuzz({
    seed: Number(seed),
    runs: Number(runs),
    onProgress() {
      startRun();
      say({ is: 'alive' });
    },
  });
  const [failure] = report.failures;
  return failure && { ...failure.violation, run: report.runs };
}

const found = await find();
say(
  found
    ? { is: 'failed', invariant: found.invariant, message: found.message.slice(0, 300), run: found.run }
    : { is: 'passed', reached: takeReached() },
);
// A mutant may have left something running.
process.exit(0);
