// The entry of each bundle: looks for a bug in the code it was bundled with, and prints its findings as JSON.
import { writeSync } from 'node:fs';
import { explore, fuzz } from 'capbroker/testkit';
import type { Findings } from './trial.js';

const [seed, runs, mode] = process.argv.slice(2);
const [counterexample] = mode === 'explore' ? explore({ calls: 1 }).failures : [];
const report = await fuzz({ seed: Number(seed), runs: Number(runs) });
const findings: Findings = {
  explorer: counterexample?.invariant,
  fuzzer: report.failures[0]?.violation.invariant,
  runs: report.runs,
};
writeSync(1, JSON.stringify(findings));
// A planted fault may have left something running.
process.exit(0);
