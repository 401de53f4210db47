import { type Command, Option } from 'commander';
import { repeated } from '../flags.js';
import type { ExplainFlags } from './run.js';

export function addExplain(program: Command): void {
  program
    .command('explain')
    .description('Say what would be decided about a call, and by which rule. It runs no tool')
    .argument('<tool>', 'its name, provider/name, or the name that MCP clients see')
    .argument('[json]', 'its arguments as one JSON object, or - to read them from standard input', '{}')
    .option('--config <file>', 'the file with the rules', 'capbroker.json')
    .option('--caller <id>', 'who calls; one of the config\'s "users" has their roles')
    .option('--role <role>', 'a further role of the caller; it may be repeated', repeated)
    .addOption(
      new Option('--mode <mode>', "the session's permissionMode")
        .choices(['default', 'ask', 'allow', 'read_only'])
        .default('default'),
    )
    .addOption(
      new Option(
        '--resource <uri>',
        'ask about reading this resource; give its server in place of a tool',
      ).conflicts('prompt'),
    )
    .option('--prompt <name>', 'ask about getting this prompt; give its server in place of a tool')
    .option('--json', 'print the explanation as JSON')
    .option('--verbose', 'also print what the children write, on stderr')
    .action(async (tool: string, args: string, flags: ExplainFlags) =>
      (await import('./run.js')).runExplain(tool, args, flags),
    );
}
