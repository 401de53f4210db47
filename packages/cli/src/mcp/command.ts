import { type Command, Option } from 'commander';
import { logOption, port, seconds } from '../flags.js';
import { serverOf } from '../target.js';
import { UsageError } from '../usage-error.js';
import type { McpFlags } from './run.js';

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description("Offer a config's tools as one MCP server, on standard input and output")
    .option('--config <file>', 'the MCP servers and providers to start, and permission rules')
    .addOption(
      new Option('--url <url>', 'stand in for the /mcp of a running capbroker serve instead').conflicts([
        'config',
        'http',
        'inspect',
        'consentTimeout',
      ]),
    )
    .option(
      '--http <port>',
      'serve Streamable HTTP on this port of 127.0.0.1 instead; 0 is any free one',
      port,
    )
    .addOption(
      new Option(
        '--token <token>',
        "the server's token for --url, or the token for --http (default: a fresh one)",
      ).env('CAPBROKER_TOKEN'),
    )
    .option(
      '--consent-timeout <seconds>',
      'how long a client may take to give permission (default: 120)',
      seconds,
    )
    .option('--inspect <port>', 'serve the inspector here; it takes what the client cannot show', port)
    .option('--json', 'with --http, print { url, token } as one line of JSON')
    .addOption(logOption())
    .option('--verbose', 'also print what the children write, on stderr')
    .action(
      async ({ config, url = process.env.CAPBROKER_URL, ...flags }: Partial<McpFlags> & { url?: string }) => {
        if (config !== undefined) return (await import('./run.js')).runMcp({ ...flags, config });
        if (url === undefined || (flags.http ?? flags.inspect ?? flags.consentTimeout) !== undefined)
          throw new UsageError('Give --config FILE, or only --url and --token of a running capbroker serve.');
        const server = serverOf(url, flags.token);
        return (await import('./front.js')).runFront(server, flags);
      },
    );
}
