import type { Command } from 'commander';
import { seconds } from '../flags.js';
import { addTargetFlags } from '../target.js';
import type { CallFlags } from './call.js';

export function addTools(program: Command): void {
  addTargetFlags(program.command('tools').description('List the tools of a config or of a running server'))
    .option('--json', 'print { tools, refused }, with the schemas')
    .action(async (flags) => (await import('./tools.js')).runTools(flags));
}

export function addCall(program: Command): void {
  addTargetFlags(program.command('call').description('Call a tool, and answer its forms in the terminal'))
    .argument('<tool>', 'its name, provider/name, or the name that an MCP client sees')
    .argument('[json]', 'its arguments as one JSON object, or - to read them from standard input', '{}')
    .option('--session <id>', 'with --url: call in this session, whose other surfaces can answer too')
    .option('--yes', 'give permission if it is asked for')
    .option('--timeout <seconds>', "with --config: the tool's time, which leaves out yours", seconds)
    .option('--trace', 'with --config: print every frame to and from its providers, on stderr')
    .option('--json', 'print the result, or { error }, as JSON')
    .action(async (tool: string, args: string, flags: CallFlags) =>
      (await import('./call.js')).runCall(tool, args, flags),
    );
}
