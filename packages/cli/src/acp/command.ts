import type { Command } from 'commander';
import { port, seconds } from '../flags.js';
import { addTargetFlags } from '../target.js';
import type { AcpFlags } from './run.js';

export function addAcp(program: Command): void {
  addTargetFlags(
    program
      .command('acp')
      .description('Be an Agent Client Protocol agent for an editor, on standard input and output'),
  )
    .option(
      '--store <file>',
      'with --config: keep sessions in this SQLite file, to load them later (default: memory)',
    )
    .option(
      '--inspect <port>',
      'with --config: serve the inspector here; it takes what the editor cannot show',
      port,
    )
    .option('--patience <seconds>', 'how long the host may stay silent about a turn (default: 15)', seconds)
    .action(async (flags: AcpFlags) => (await import('./run.js')).runAcp(flags));
}
