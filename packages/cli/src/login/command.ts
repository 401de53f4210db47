import { type Command, Option } from 'commander';
import { repeated } from '../flags.js';
import type { LoginFlags } from './run.js';

export function addLogin(program: Command): void {
  program
    .command('login')
    .description('Sign in to an MCP server that wants OAuth')
    .argument('<name>', "the server's name")
    .option('--config <file>', 'the file that names it (default: capbroker.json)')
    .addOption(
      new Option('--server-url <url>', "the server's address, if no file names it").conflicts('config'),
    )
    .option('--scope <scope>', 'also ask for this scope; may be repeated', repeated)
    .option('--open', 'open the page in a browser without asking')
    .addOption(new Option('--logout', 'forget its tokens instead').conflicts(['scope', 'open']))
    .action(async (name: string, flags: LoginFlags) => (await import('./run.js')).runLogin(name, flags));
}
