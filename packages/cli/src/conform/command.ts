import { type Command, InvalidArgumentError } from 'commander';
import type { ConformFlags } from './run.js';

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 0 to 65535.');
}

function seconds(text: string): number {
  const value = Number(text);
  if (Number.isFinite(value) && value > 0) return value;
  throw new InvalidArgumentError('It must be a positive number of seconds.');
}

export function addConform(program: Command): void {
  program
    .command('conform')
    .description('Check a provider against the protocol, rule by rule')
    .usage('[options] (-- COMMAND... | --listen)')
    .argument('[command...]', 'a provider of the fixture tools in protocol/conformance.md')
    .option('--listen', 'wait for a WebSocket provider instead; CAPBROKER_TOKEN sets the token')
    .option('--port <port>', 'the port to listen on (default: any free one)', port)
    .option('--timeout <seconds>', 'the longest wait for any one reply', seconds, 5)
    .option('--startup <seconds>', "the longest wait for the provider's hello", seconds, 60)
    .option('--json', 'print the report as JSON')
    .option('--verbose', "print every frame, and the provider's other output, on stderr")
    .action(async (words: string[], flags: ConformFlags) => {
      const { runConform } = await import('./run.js');
      await runConform(words, flags);
    });
}
