import { type Command, InvalidArgumentError, Option } from 'commander';
import type { FuzzFlags } from './flags.js';

function wholeNumber(least: number, most: number) {
  return (text: string) => {
    const value = Number(text);
    if (text.trim() !== '' && Number.isInteger(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

const UNIT_MS: Record<string, number> = { ms: 1, '': 1_000, s: 1_000, m: 60_000, h: 3_600_000 };

function duration(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)(ms|s|m|h)?$/.exec(text) ?? [];
  const ms = Number(amount) * (UNIT_MS[unit] ?? 0);
  if (ms > 0) return ms;
  throw new InvalidArgumentError('It must be a time such as 30, 30s, 5m or 1h.');
}

export function addFuzz(program: Command): void {
  const random = ['seed', 'runs', 'time', 'save'];
  program
    .command('fuzz')
    .description(
      'Run the real host and provider SDK through random orderings of frames, timers, answers and faults',
    )
    .usage('[options] [-- COMMAND...]')
    .argument('[command...]', 'fuzz this provider of the fixture tools in protocol/conformance.md instead')
    .option(
      '--seed <number>',
      'the same seed makes the same runs (default: random)',
      wholeNumber(-(2 ** 31), 2 ** 31 - 1),
    )
    .option(
      '--runs <count>',
      'how many schedules (default: 1000, 100 for a command, or no limit with --time)',
      wholeNumber(1, Number.MAX_SAFE_INTEGER),
    )
    .option('--time <duration>', 'stop after this long, such as 30s or 5m', duration)
    .option('--provider <module>', 'fuzz the tools that this module exports; they really run')
    .option(
      '--timeout <duration>',
      "the longest wait for any one of a command's replies (default: 5s)",
      duration,
    )
    .option('--startup <duration>', "the longest wait for a command's hello (default: 15s)", duration)
    .option('--save <file>', "where to write a failure's transcript (default: a temporary folder)")
    .addOption(new Option('--replay <file>', 'run one transcript again').conflicts(random))
    .addOption(
      new Option(
        '--explore',
        'visit every state of one call, and of two on one broker, within a small bound',
      ).conflicts([...random, 'replay', 'provider', 'mermaid']),
    )
    .option('--mermaid', 'print a failure or a replay as a Mermaid sequence diagram')
    .option('--json', 'print the report as JSON')
    .action(async (words: string[], flags: FuzzFlags) => {
      const { runFuzz } = await import('./fuzz.js');
      await runFuzz(words, flags);
    });
}
