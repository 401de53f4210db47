// Runs one scenario. Each has a process of its own, so that its memory figures are its own.
import { seeded } from './random.js';
import { scenarios } from './scenarios/index.js';

const [name, seed, size, scratch] = process.argv.slice(2);
const scenario = scenarios.find((one) => one.name === name);
if (!scenario || !scratch) throw new Error('Start this with "npm run soak".');

// By `exit`, so that a scenario's children are ended too.
process.on('SIGTERM', () => process.exit(1));
process.on('disconnect', () => process.exit(1)).channel?.unref();

await scenario.run({
  random: seeded(Number(seed)),
  size: Number(size),
  scratch,
  figure: (label, value) => console.log(`       ${label}: ${value}`),
  check(rule, holds, measured) {
    console.log(`  ${holds ? 'ok  ' : 'FAIL'} ${rule}: ${measured}`);
    if (!holds) process.exitCode = 1;
  },
});
