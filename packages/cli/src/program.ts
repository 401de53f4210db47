import { Command, CommanderError } from 'commander';
import { inert, messageOf, VERSION } from '#protocol';
import { addAcp } from './acp/command.js';
import { addAudit } from './audit/command.js';
import { addCall, addTools } from './call/command.js';
import { addConform } from './conform/command.js';
import { addDemo } from './demo/command.js';
import { addExplain } from './explain/command.js';
import { addFuzz } from './fuzz/command.js';
import { addLogin } from './login/command.js';
import { addMcp } from './mcp/command.js';
import { addServe } from './serve/command.js';
import { UsageError } from './usage-error.js';

/** Runs the `capbroker` command with these arguments. Resolves with its exit code: 0 done, 1 failed, 2 wrong use. */
export async function runCli(args: readonly string[]): Promise<number> {
  const program = new Command('capbroker')
    .description('Call tools that live in other processes.')
    .version(VERSION)
    .showHelpAfterError('Run with --help to see what it takes.')
    .exitOverride();
  addDemo(program);
  addServe(program);
  addTools(program);
  addCall(program);
  addExplain(program);
  addAudit(program);
  addFuzz(program);
  addConform(program);
  addMcp(program);
  addLogin(program);
  addAcp(program);
  try {
    await program.parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    process.stderr.write(`capbroker: ${inert(messageOf(error))}\n`);
    return error instanceof UsageError ? 2 : 1;
  }
}
