import { type Command, Option } from 'commander';
import { logOption, port, repeated, USUAL_STORE } from '../flags.js';
import type { ServeFlags } from './run.js';

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('Serve sessions over HTTP, where forms and permissions wait for an answer')
    .option('--config <file>', 'the MCP servers and providers to start, permission rules and a model')
    .option('--store <file>', 'the SQLite file that keeps the sessions, or :memory:', USUAL_STORE)
    .option('--durable', 'keep calls, their forms and approvals, and the ports and tokens across a restart')
    .option('--port <port>', 'the port of the API (default: any free one)', port)
    .option('--hostname <address>', 'the address to listen on (default: 127.0.0.1)')
    .addOption(new Option('--token <token>', "the API's token (default: a fresh one)").env('CAPBROKER_TOKEN'))
    .option('--provider-port <port>', 'the port that providers connect to (default: any free one)', port)
    .addOption(
      new Option('--provider-token <token>', "the providers' token (default: a fresh one)").env(
        'CAPBROKER_PROVIDER_TOKEN',
      ),
    )
    .option('--allow-origin <origin>', 'let pages of this web origin in; may be repeated', repeated)
    .option(
      '--allow-host <name>',
      "accept this name in a Host header, such as a proxy's; may be repeated",
      repeated,
    )
    .option('--allow-mcp-servers', 'let a session bring its own mcpServers: an admin can then start programs')
    .option('--open', 'open the inspector in a browser')
    .option('--json', 'print the addresses and tokens as one line of JSON')
    .addOption(logOption())
    .option('--verbose', 'also print what the children write, on stderr')
    .action(async (flags: ServeFlags) => {
      const { runServe } = await import('./run.js');
      await runServe(flags);
    });
}
