// Runs one part of parsers.slow.ts, in a process whose memory and time are capped, and prints a line of JSON for each item.
import fc from 'fast-check';

const [part, seed, runs] = process.argv.slice(2);
const tell = (report) => console.log(JSON.stringify(report));

if (part === 'agreements') {
  for (const [name, { inputs, check }] of Object.entries((await import('./agreements.js')).agreements)) {
    const seen = { taken: 0, refused: 0 };
    const property = fc.property(...inputs, (...input) => void seen[check(...input) ? 'taken' : 'refused']++);
    const { failed, counterexample, errorInstance } = fc.check(property, {
      seed: Number(seed),
      numRuns: Number(runs),
    });
    const [bytes, ...rest] = counterexample ?? [];
    tell({
      name,
      ...seen,
      failure: failed ? `${bytes?.toString('hex')} ${JSON.stringify(rest)}: ${errorInstance}` : undefined,
    });
  }
} else {
  for (const [name, bear] of Object.entries((await import('./burdens.js')).burdens)) {
    const before = process.cpuUsage();
    bear();
    const { user, system } = process.cpuUsage(before);
    tell({
      name,
      cpuMs: Math.round((user + system) / 1000),
      peakMiB: Math.round(process.resourceUsage().maxRSS / 1024),
    });
  }
}
