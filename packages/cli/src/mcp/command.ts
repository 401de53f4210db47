import { type Command, Option } from 'commander';
import { port, seconds } from '../flags.js';
import type { McpFlags } from './run.js';

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description("Offer a config's tools as one MCP server, on standard input and output")
    .requiredOption('--config <file>', 'the MCP servers and providers to start, and permission rules')
    .option(
      '--http <port>',
      'serve Streamable HTTP on this port of 127.0.0.1 instead; 0 is any free one',
      port,
    )
    .addOption(
      new Option('--token <token>', 'the token for --http (default: a fresh one)').env('CAPBROKER_TOKEN'),
    )
    .option(
      '--consent-timeout <seconds>',
      'how long a client may take to give permission (default: 120)',
      seconds,
    )
    .option('--inspect <port>', 'serve the inspector here; it takes what the client cannot show', port)
    .option('--json', 'with --http, print { url, token } as one line of JSON')
    .option('--verbose', 'also print what the children write, on stderr')
    .action(async (flags: McpFlags) => (await import('./run.js')).runMcp(flags));
}
