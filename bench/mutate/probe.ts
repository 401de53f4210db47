// The entry of the bundle: sets one finder on the code that it was bundled with.
import { explore } from 'capbroker/testkit';
import { search } from '../../packages/testkit/src/fuzz/fuzz.js';
import { roundOf } from '../../packages/testkit/src/fuzz/subjects.js';
import type { Message } from './messages.js';
import { say, startRun, takeReached } from './switches.js';

const [finder, ...seeds] = process.argv.slice(2);

const failed = ({ invariant, message }: { invariant: string; message: string }, seed?: number): Message => ({
  is: 'failed',
  invariant,
  message: message.slice(0, 300),
  seed,
});

async function find(): Promise<Message> {
  if (finder === 'explorer') {
    const [failure] = explore({ calls: 1 }).failures;
    return failure ? failed(failure) : { is: 'passed', always: takeReached(), bySeed: [] };
  }
  // What runs as a module loads may bear on every run.
  await roundOf({});
  const always = takeReached();
  const bySeed: [number, string[]][] = [];
  for (const seed of seeds.map(Number)) {
    startRun();
    // This is `fuzz` without the replaying and shrinking of what it finds.
    const { found } = await search({ seed, runs: 1 });
    if (found) return failed(found.violation, seed);
    bySeed.push([seed, takeReached()]);
    say({ is: 'alive' });
  }
  return { is: 'passed', always, bySeed };
}

say(await find());
// A mutant may have left something running.
process.exit(0);
